import { Button, Checkbox, CloseButton, Group, Input, Stack, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { t } from "@/i18n";
import type { ServerInput } from "./servers";

interface Row {
  name: string;
  /** Null for a stored secret. */
  value: string | null;
  secret: boolean;
}

type Variables = Pick<ServerInput, "variables" | "secrets">;

export function rowsOf({ variables, secrets }: Variables): Row[] {
  return [
    ...Object.entries(variables).map(([name, value]) => ({ name, value, secret: false })),
    ...Object.entries(secrets).map(([name, value]) => ({ name, value, secret: true })),
  ];
}

export function splitRows(rows: Row[]): Variables {
  return {
    variables: Object.fromEntries(rows.filter((row) => !row.secret).map((row) => [row.name.trim(), row.value ?? ""])),
    secrets: Object.fromEntries(rows.filter((row) => row.secret).map((row) => [row.name.trim(), row.value])),
  };
}

export function VariableRows({ label, rows, onChange }: { label: string; rows: Row[]; onChange(rows: Row[]): void }) {
  return (
    <Stack gap={6} role="group" aria-label={label}>
      <Input.Label labelElement="div">{label}</Input.Label>
      {rows.map((row, index) => {
        const change = (changes: Partial<Row>) => onChange(rows.with(index, { ...row, ...changes }));
        return (
          <Group key={index} gap="xs" wrap="nowrap">
            <TextInput
              aria-label={t(`Variable ${index + 1}`, `변수 ${index + 1}`)}
              required
              readOnly={row.value === null}
              value={row.name}
              onChange={(event) => change({ name: event.currentTarget.value })}
            />
            <TextInput
              flex={1}
              aria-label={t(`Value ${index + 1}`, `값 ${index + 1}`)}
              type={row.secret ? "password" : "text"}
              autoComplete="new-password"
              placeholder={row.value === null ? t("Stored", "저장됨") : t("Value", "값")}
              value={row.value ?? ""}
              onChange={(event) => change({ value: event.currentTarget.value })}
            />
            <Checkbox
              label={t("Secret", "비밀")}
              disabled={row.value === null}
              checked={row.secret}
              onChange={(event) => change({ secret: event.currentTarget.checked })}
            />
            <CloseButton
              aria-label={t(`Remove ${row.name}`, `${row.name} 삭제`)}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          </Group>
        );
      })}
      <Button
        variant="subtle"
        size="compact-sm"
        leftSection={<IconPlus size={14} />}
        style={{ alignSelf: "flex-start" }}
        onClick={() => onChange([...rows, { name: "", value: "", secret: true }])}
      >
        {t("Add", "추가")}
      </Button>
    </Stack>
  );
}
