import { Button, Code, Group, NativeSelect, Stack, Table, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo, formatTime } from "@/i18n/format";
import { confirm } from "@/ui/confirm";
import { ErrorAlert } from "@/ui/states";
import { submitted, type Values } from "./forms";
import { showOnce } from "./ShownOnce";

type Token = Schemas["TokenOut"];

export function Tokens() {
  const tokens = usePaged<Token>("/tokens");
  const create = useMutation({
    mutationFn: ({ name, days }: Values) =>
      api.post<Schemas["TokenSecret"]>("/tokens", { name, days: days ? Number(days) : null }),
    onSuccess({ token }) {
      showOnce(
        t("Your new token", "새 토큰"),
        token,
        t("Whoever has it can do all that you can.", "이 토큰을 가진 사람은 내 권한을 모두 쓸 수 있습니다."),
      );
      void tokens.refetch();
    },
  });
  const revoke = useMutation({
    async mutationFn(token: Token) {
      const sure = await confirm({
        title: t(`Revoke “${token.name}”?`, `“${token.name}” 토큰을 폐기할까요?`),
        message: t("Programs that use it stop working at once.", "이 토큰을 쓰는 프로그램은 바로 멈춥니다."),
        action: t("Revoke", "폐기"),
      });
      if (sure) await api.delete(`/tokens/${token.id}`);
    },
    onSuccess: () => tokens.refetch(),
  });

  return (
    <Stack gap="sm">
      <Title order={2}>{t("API tokens", "API 토큰")}</Title>
      <Text size="sm" c="dimmed">
        {t("For scripts, and for MCP clients at ", "스크립트와 MCP 클라이언트용입니다. MCP 주소: ")}
        <Code>{location.origin}/mcp</Code>
        {t(". Send one as ", ", 보낼 헤더: ")}
        <Code>Authorization: Bearer TOKEN</Code>
      </Text>
      <form onSubmit={submitted((values, form) => create.mutate(values, { onSuccess: () => form.reset() }))}>
        <Group align="flex-end" gap="xs">
          <TextInput name="name" label={t("Token name", "토큰 이름")} maxLength={100} required w={260} />
          <NativeSelect
            name="days"
            label={t("Expires", "만료")}
            defaultValue="90"
            data={[
              ...["30", "90", "365"].map((days) => ({ value: days, label: t(`In ${days} days`, `${days}일 뒤`) })),
              { value: "", label: t("Never", "만료 없음") },
            ]}
          />
          <Button type="submit" loading={create.isPending}>
            {t("Create token", "토큰 만들기")}
          </Button>
        </Group>
      </form>
      <ErrorAlert error={tokens.error} />
      {tokens.items.length > 0 && (
        <Table>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{t("Name", "이름")}</Table.Th>
              <Table.Th>{t("Created", "만든 때")}</Table.Th>
              <Table.Th>{t("Last used", "마지막 사용")}</Table.Th>
              <Table.Th>{t("Expires", "만료")}</Table.Th>
              <Table.Td />
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {tokens.items.map((token) => (
              <Table.Tr key={token.id}>
                <Table.Td>{token.name}</Table.Td>
                <Table.Td>{formatTime(token.created_at)}</Table.Td>
                <Table.Td>{token.last_used_at ? formatAgo(token.last_used_at) : t("Never", "없음")}</Table.Td>
                <Table.Td>{token.expires_at ? formatTime(token.expires_at) : t("Never", "없음")}</Table.Td>
                <Table.Td ta="right">
                  <Button variant="default" size="compact-sm" onClick={() => revoke.mutate(token)}>
                    {t("Revoke", "폐기")}
                  </Button>
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
    </Stack>
  );
}
