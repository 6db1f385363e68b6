import { Button, CopyButton, Group, Stack, Text, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { t } from "@/i18n";

/** Show a secret that the server does not keep. */
export function showOnce(title: string, secret: string, advice: string): void {
  modals.open({
    title,
    size: "lg",
    closeOnClickOutside: false,
    children: (
      <Stack gap="sm">
        <Text size="sm">{advice}</Text>
        <Group gap="xs" wrap="nowrap">
          <TextInput
            flex={1}
            readOnly
            data-autofocus
            aria-label={title}
            value={secret}
            onFocus={(event) => event.currentTarget.select()}
          />
          <CopyButton value={secret}>
            {({ copied, copy }) => <Button onClick={copy}>{copied ? t("Copied", "복사됨") : t("Copy", "복사")}</Button>}
          </CopyButton>
        </Group>
        <Text size="xs" c="dimmed">
          {t("It is shown only this once.", "지금 한 번만 표시됩니다.")}
        </Text>
      </Stack>
    ),
  });
}
