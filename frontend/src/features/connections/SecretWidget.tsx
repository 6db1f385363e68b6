import { Button, Group, PasswordInput } from "@mantine/core";
import { asText } from "@/api/json";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";

/** A saved secret is never sent to the browser. Blank keeps it, and `null` removes it. */
export default function SecretWidget({ id, value, onChange, options, required, invalid, disabled }: WidgetProps) {
  const kept = options.saved === true && value !== null;
  return (
    <Group gap="xs" wrap="nowrap">
      <PasswordInput
        id={id}
        flex={1}
        error={invalid}
        disabled={disabled}
        autoComplete="new-password"
        placeholder={
          kept ? t("Saved. Type to replace it.", "저장됨. 바꾸려면 입력하세요.") : asText(options.placeholder)
        }
        value={value === null ? "" : asText(value)}
        onChange={(event) => onChange(event.currentTarget.value || undefined)}
      />
      {kept && !required && (
        <Button variant="subtle" color="gray" onClick={() => onChange(null)}>
          {t("Remove", "지우기")}
        </Button>
      )}
    </Group>
  );
}
