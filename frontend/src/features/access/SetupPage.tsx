import { Anchor, Button, Code, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, Navigate, useLocation } from "react-router";
import { api } from "@/api/client";
import { useSession } from "@/api/session";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { ErrorAlert, Loading } from "@/ui/states";
import { Doorway } from "./Doorway";
import { errorOf, passwordRule, roleLabel, submitted, type Values } from "./forms";

type OpenLink = Schemas["LinkOut"];

function SignInLink() {
  return (
    <Anchor component={Link} to="/login" size="sm">
      {t("Sign in to an existing account", "기존 계정으로 로그인")}
    </Anchor>
  );
}

function AccountForm({ token, link }: { token: string; link: OpenLink }) {
  const accept = useMutation({
    mutationFn: (values: Values) => api.post("/auth/setup", { ...values, token }),
    onSuccess: () => location.replace("/"),
    meta: { quiet: true },
  });
  const role = roleLabel(link.role);
  const title = {
    setup: t("Create the first admin", "첫 관리자 만들기"),
    invite: t(`Join as ${role.toLowerCase()}`, `${role}로 참여하기`),
    reset: t("Choose a password", "비밀번호 정하기"),
  }[link.purpose];
  return (
    <Doorway title={title}>
      <form onSubmit={submitted((values) => accept.mutate(values))}>
        <Stack>
          <TextInput
            name="username"
            label={t("User name", "사용자 이름")}
            defaultValue={link.username ?? ""}
            readOnly={link.username !== null}
            autoComplete="username"
            autoCapitalize="none"
            autoFocus={link.username === null}
            required
            withAsterisk={false}
            error={errorOf(accept.error, "username")}
          />
          <PasswordInput
            name="password"
            label={t("Password", "비밀번호")}
            description={passwordRule()}
            autoComplete="new-password"
            required
            withAsterisk={false}
            error={errorOf(accept.error, "password")}
          />
          <ErrorAlert error={errorOf(accept.error, null)} />
          <Button type="submit" loading={accept.isPending || accept.isSuccess}>
            {link.purpose === "reset" ? t("Save and sign in", "저장하고 로그인") : t("Create account", "계정 만들기")}
          </Button>
        </Stack>
      </form>
    </Doorway>
  );
}

/** Where every one-time link leads: the first admin's, an invitation and a password reset. */
export default function SetupPage() {
  const token = new URLSearchParams(useLocation().hash.slice(1)).get("token");
  const session = useSession();
  const link = useQuery({
    queryKey: ["link", token],
    queryFn: () => api.post<OpenLink>("/auth/link", { token }),
    enabled: token !== null,
    staleTime: Infinity,
  });
  const error = link.error ?? session.error;
  if (error) {
    return (
      <Doorway title={t("This link does not work", "사용할 수 없는 링크입니다")}>
        <ErrorAlert error={error} />
        <SignInLink />
      </Doorway>
    );
  }
  if (!session.data) return <Loading />;
  if (token !== null) return link.data ? <AccountForm token={token} link={link.data} /> : <Loading />;
  if (!session.data.needs_setup) return <Navigate replace to="/" />;
  return (
    <Doorway title={t("Welcome", "환영합니다")}>
      <Text size="sm">
        {t(
          "To create the first admin, open the one-time link that was printed in the terminal by ",
          "첫 관리자를 만들려면 이 명령이 터미널에 출력한 일회용 링크를 여세요: ",
        )}
        <Code>xgen serve</Code>
      </Text>
      <SignInLink />
    </Doorway>
  );
}
