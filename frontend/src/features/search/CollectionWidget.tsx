import { Anchor, Button, Group, Modal, Select, Stack } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { Activity } from "./Activity";
import { contents, useCollection, useCollections, type Collection } from "./collections";
import { Documents } from "./Documents";
import { NewCollectionDialog } from "./NewCollectionDialog";

/** Picks a collection by name, or makes and fills one without leaving the editor. */
export default function CollectionWidget({ id, value, onChange, invalid, disabled }: WidgetProps) {
  const { data: all } = useCollections();
  const [dialog, setDialog] = useState<"add" | "documents">();
  const name = typeof value === "string" ? value : "";
  const chosen = all?.find((collection) => collection.name === name);
  const missing = Boolean(all && name && !chosen);

  return (
    <>
      <Group gap={6} wrap="nowrap">
        <Select
          id={id}
          flex={1}
          data={[...(all?.map((collection) => collection.name) ?? []), ...(name && !chosen ? [name] : [])]}
          value={name || null}
          onChange={(next) => onChange(next ?? undefined)}
          placeholder={all?.length ? t("Choose", "선택") : t("None yet", "아직 없음")}
          allowDeselect={false}
          error={invalid || missing}
          disabled={disabled}
        />
        <Button
          variant={chosen ? "default" : "light"}
          px="xs"
          leftSection={<IconPlus size={14} />}
          aria-label={t("New collection", "새 컬렉션")}
          disabled={disabled}
          onClick={() => setDialog("add")}
        >
          {t("New", "만들기")}
        </Button>
      </Group>
      {missing && (
        <div className="field-error">
          {t(
            `There is no “${name}” yet. Make it, or choose another.`,
            `“${name}” 컬렉션이 아직 없습니다. 만들거나 다른 것을 고르세요.`,
          )}
        </div>
      )}
      {chosen && (
        <Anchor component="button" type="button" size="xs" ta="left" mt={4} onClick={() => setDialog("documents")}>
          {summary(chosen)}
        </Anchor>
      )}
      {dialog === "add" && (
        <NewCollectionDialog
          name={missing ? name : ""}
          onMade={(collection) => {
            onChange(collection.name);
            setDialog("documents");
          }}
          onClose={() => setDialog(undefined)}
        />
      )}
      {dialog === "documents" && chosen && <DocumentsDialog listed={chosen} onClose={() => setDialog(undefined)} />}
    </>
  );
}

function summary(collection: Collection): string {
  if (collection.pending) return t("Indexing documents…", "문서 색인 중…");
  return collection.documents ? contents(collection) : t("It is empty. Add documents", "비어 있습니다. 문서 추가");
}

function DocumentsDialog({ listed, onClose }: { listed: Collection; onClose(): void }) {
  const collection = useCollection(listed.id).data ?? listed;
  return (
    <Modal opened onClose={onClose} size="xl" title={collection.name}>
      <Stack>
        <Activity collection={collection} />
        <Documents collection={collection} />
      </Stack>
    </Modal>
  );
}
