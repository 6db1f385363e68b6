import { Autocomplete, Button, FileButton, Group, Pill, Select, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { asText, isRecord } from "@/api/json";
import { usePaged } from "@/api/queries";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { useLatest } from "@/ui/useLatest";
import { typeName } from "./columnTypes";
import { FILES, TABLES, useUpload } from "./named";

function useNames(path: string): string[] {
  return [...new Set(usePaged<{ name: string }>(path).items.map(({ name }) => name))];
}

export function StoredTableWidget({ id, value, onChange, invalid, disabled }: WidgetProps) {
  return (
    <Autocomplete
      id={id}
      data={useNames(TABLES)}
      value={asText(value)}
      onChange={(name) => onChange(name || undefined)}
      placeholder={t("Choose one, or type a new name", "고르거나 새 이름을 입력하세요")}
      error={invalid}
      disabled={disabled}
    />
  );
}

export function NamedFileWidget({ id, value, onChange, invalid, disabled }: WidgetProps) {
  const names = useNames(FILES);
  const adding = useUpload(
    FILES,
    useLatest((name: string) => onChange(name)),
  );
  const chosen = asText(value);
  return (
    <Group gap={6} wrap="nowrap">
      <Select
        id={id}
        flex={1}
        data={chosen && !names.includes(chosen) ? [chosen, ...names] : names}
        value={chosen || null}
        onChange={(name) => onChange(name ?? undefined)}
        nothingFoundMessage={t("None yet. Upload one.", "아직 없습니다. 파일을 올리세요.")}
        error={invalid}
        disabled={disabled}
      />
      <FileButton onChange={(file) => file && adding.mutate({ file })} disabled={disabled}>
        {(props) => (
          <Button {...props} variant="default" leftSection={<IconUpload size={15} />} loading={adding.isPending}>
            {t("Upload", "올리기")}
          </Button>
        )}
      </FileButton>
    </Group>
  );
}

/** Types are chosen in the read node's preview. Here they can be taken back, even if the file no longer reads. */
export function ColumnTypesWidget({ id, value, onChange, disabled }: WidgetProps) {
  const types = Object.entries(isRecord(value) ? value : {});
  return (
    <Group id={id} gap={4}>
      {types.map(([name, type]) => (
        <Pill
          key={name}
          withRemoveButton={!disabled}
          removeButtonProps={{
            "aria-label": t(`Reset ${name}`, `${name} 되돌리기`),
            "aria-hidden": false,
            tabIndex: 0,
          }}
          onRemove={() => onChange(Object.fromEntries(types.filter(([other]) => other !== name)))}
        >
          {name}: {typeName(asText(type))}
        </Pill>
      ))}
      {!types.length && (
        <Text size="xs" c="dimmed">
          {t("All automatic. Change them in the preview.", "모두 자동입니다. 미리 보기에서 바꿀 수 있습니다.")}
        </Text>
      )}
    </Group>
  );
}
