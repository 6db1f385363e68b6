import { ActionIcon, CopyButton, TextInput } from "@mantine/core";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { t } from "@/i18n";

export function Copyable({ label, value }: { label: string; value: string }) {
  return (
    <TextInput
      size="xs"
      readOnly
      label={label}
      value={value}
      onFocus={(event) => event.target.select()}
      rightSection={
        <CopyButton value={value}>
          {({ copied, copy }) => (
            <ActionIcon size="sm" aria-label={t("Copy", "복사")} onClick={copy}>
              {copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
            </ActionIcon>
          )}
        </CopyButton>
      }
    />
  );
}
