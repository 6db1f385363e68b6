import { Button, PasswordInput, Stack, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useUser } from "@/api/session";
import { t } from "@/i18n";
import { notify } from "@/ui/notify";
import { Page } from "@/ui/Page";
import { ErrorAlert } from "@/ui/states";
import { errorOf, passwordRule, roleLabel, submitted, type Values } from "./forms";
import { Tokens } from "./Tokens";

function PasswordForm({ username }: { username: string }) {
  const change = useMutation({
    mutationFn: ({ current, password }: Values) => api.post("/auth/password", { current, password }),
    onSuccess: () =>
      notify(t("Password changed. Your other logins have ended.", "비밀번호를 바꿨습니다. 다른 로그인은 종료됩니다.")),
    meta: { quiet: true },
  });
  return (
    <form onSubmit={submitted((values, form) => change.mutate(values, { onSuccess: () => form.reset() }))}>
      <Stack gap="sm" maw={380}>
        <Title order={2}>{t("Password", "비밀번호")}</Title>
        <input hidden readOnly autoComplete="username" value={username} />
        <PasswordInput
          name="current"
          label={t("Current password", "현재 비밀번호")}
          autoComplete="current-password"
          required
          error={errorOf(change.error, "current")}
        />
        <PasswordInput
          name="password"
          label={t("New password", "새 비밀번호")}
          description={passwordRule()}
          autoComplete="new-password"
          required
          error={errorOf(change.error, "password")}
        />
        <ErrorAlert error={errorOf(change.error, null)} />
        <Button type="submit" variant="default" loading={change.isPending} style={{ alignSelf: "flex-start" }}>
          {t("Change password", "비밀번호 변경")}
        </Button>
      </Stack>
    </form>
  );
}

export default function AccountPage() {
  const { username, role } = useUser();
  return (
    <Page title={t("Account", "계정")} description={`${username} · ${roleLabel(role)}`}>
      <Tokens />
      <PasswordForm username={username} />
    </Page>
  );
}
