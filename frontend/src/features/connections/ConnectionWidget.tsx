import { ActionIcon, Button, Group, Select, Tooltip } from "@mantine/core";
import { IconPencil, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { ConnectionDialog } from "./ConnectionDialog";
import { useConnections } from "./connections";

/** Picks a connection of `options.kinds` by name, or makes one on the spot. */
export default function ConnectionWidget({ id, value, onChange, options, required, invalid, disabled }: WidgetProps) {
  const kinds = options.kinds as string[] | undefined;
  const { data: all } = useConnections();
  const [dialog, setDialog] = useState<"add" | "edit">();
  const name = typeof value === "string" ? value : "";
  const fitting = all?.filter((connection) => !kinds || kinds.includes(connection.kind)) ?? [];
  const chosen = fitting.find((connection) => [connection.name, ...connection.former_names].includes(name));
  // A template or an imported workflow may name one that this installation does not have yet.
  const missing = Boolean(all && name && !chosen);
  const editLabel = t("Change this connection", "이 연결 수정");

  return (
    <>
      <Group gap={6} wrap="nowrap">
        <Select
          id={id}
          flex={1}
          data={[...fitting.map((connection) => connection.name), ...(name && !chosen ? [name] : [])]}
          value={chosen?.name ?? (name || null)}
          onChange={(next) => onChange(next ?? undefined)}
          placeholder={fitting.length ? t("Choose", "선택") : t("None yet", "아직 없음")}
          nothingFoundMessage={t("Add one with the button beside this.", "옆의 버튼으로 추가하세요.")}
          searchable={fitting.length > 8}
          allowDeselect={false}
          clearable={!required}
          error={invalid || missing}
          disabled={disabled}
        />
        {chosen?.can_edit && !disabled && (
          <Tooltip label={editLabel}>
            <ActionIcon variant="default" size="input-sm" aria-label={editLabel} onClick={() => setDialog("edit")}>
              <IconPencil size={16} />
            </ActionIcon>
          </Tooltip>
        )}
        <Button
          variant={missing || (required && !name) ? "light" : "default"}
          px="xs"
          leftSection={<IconPlus size={14} />}
          aria-label={t("Add a connection", "연결 추가")}
          disabled={disabled}
          onClick={() => setDialog("add")}
        >
          {t("Add", "추가")}
        </Button>
      </Group>
      {missing && !invalid && (
        <div className="field-error">
          {t(
            `“${name}” is not set up yet. Add it, or choose another.`,
            `“${name}” 연결이 아직 없습니다. 추가하거나 다른 연결을 고르세요.`,
          )}
        </div>
      )}
      {dialog && (
        <ConnectionDialog
          saved={dialog === "edit" ? chosen : undefined}
          kinds={kinds}
          name={missing ? name : undefined}
          onSaved={(connection) => onChange(connection.name)}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}
