import { Button, Code, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useSession } from "@/api/session";
import { t } from "@/i18n";
import { Disclosure } from "@/ui/Disclosure";
import { ErrorAlert } from "@/ui/states";
import { Doorway } from "./Doorway";
import { nextPage, submitted, type Values } from "./forms";

export default function LoginPage() {
  const session = useSession(); // also fetches the CSRF cookie
  const login = useMutation({
    mutationFn: (values: Values) => api.post("/auth/login", values),
    onSuccess: () => location.assign(nextPage(location.search, location.origin)),
    meta: { quiet: true },
  });
  return (
    <Doorway title={t("Sign in", "로그인")}>
      <form onSubmit={submitted((values) => login.mutate(values))}>
        <Stack>
          <TextInput
            name="username"
            label={t("User name", "사용자 이름")}
            autoComplete="username"
            autoCapitalize="none"
            autoFocus
            required
            withAsterisk={false}
          />
          <PasswordInput
            name="password"
            label={t("Password", "비밀번호")}
            autoComplete="current-password"
            required
            withAsterisk={false}
          />
          <ErrorAlert error={login.error ?? session.error} />
          <Button type="submit" loading={login.isPending || login.isSuccess || session.isPending}>
            {t("Sign in", "로그인")}
          </Button>
        </Stack>
      </form>
      <Disclosure title={t("Forgot your password?", "비밀번호를 잊으셨나요?")}>
        <Text size="sm" c="dimmed">
          {t(
            "An admin can give you a reset link from the Team page. On the server, this prints one: ",
            "관리자가 팀 페이지에서 재설정 링크를 만들어 줄 수 있습니다. 서버에서는 이 명령으로 만듭니다: ",
          )}
          <Code>xgen user link NAME</Code>
        </Text>
      </Disclosure>
    </Doorway>
  );
}
