import { Checkbox, Group, Stack, Table, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useDebouncedValue, useDidUpdate } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { usePaged } from "@/api/queries";
import { t } from "@/i18n";
import { ErrorAlert, LoadMore } from "@/ui/states";
import { pathOf, useCollection, type Collection, type CollectionDocument } from "./collections";
import { DocumentRow } from "./DocumentRow";
import { DocumentText } from "./DocumentText";
import { Uploader } from "./Uploader";

const FEW = 10;

export function Documents({ collection }: { collection: Collection }) {
  const [name, setName] = useState("");
  const [failedOnly, setFailedOnly] = useState(false);
  const [opened, setOpened] = useState<CollectionDocument>();
  const [q] = useDebouncedValue(name, 200);
  const list = usePaged<CollectionDocument>(pathOf(collection.id, "documents"), {
    q,
    status: failedOnly ? "failed" : null,
  });
  // The collection is fetched again and again while it is busy, and once more when it has finished.
  useDidUpdate(() => void list.refetch(), [useCollection(collection.id).dataUpdatedAt]);
  const filtered = Boolean(name) || failedOnly;

  return (
    <Stack>
      {collection.can_edit && <Uploader collectionId={collection.id} />}
      {(filtered || collection.documents + collection.pending + collection.failed > FEW) && (
        <Group>
          <TextInput
            aria-label={t("Find by name", "이름으로 찾기")}
            placeholder={t("Find by name", "이름으로 찾기")}
            leftSection={<IconSearch size={14} />}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <Checkbox
            label={t(`Only failed (${collection.failed})`, `실패한 문서만(${collection.failed})`)}
            checked={failedOnly}
            onChange={(event) => setFailedOnly(event.target.checked)}
          />
        </Group>
      )}
      <ErrorAlert error={list.error} />
      {list.items.length > 0 && (
        <Table layout="fixed">
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{t("Document", "문서")}</Table.Th>
              <Table.Th>{t("Status", "상태")}</Table.Th>
              <Table.Th w={90} ta="right">
                {t("Passages", "구절")}
              </Table.Th>
              <Table.Th w={130}>{t("Added", "추가한 때")}</Table.Th>
              <Table.Th w={84}>
                <VisuallyHidden>{t("Actions", "작업")}</VisuallyHidden>
              </Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {list.items.map((document) => (
              <DocumentRow key={document.id} {...{ collection, document }} onOpen={() => setOpened(document)} />
            ))}
          </Table.Tbody>
        </Table>
      )}
      {filtered && list.items.length === 0 && (
        <Text c="dimmed">{t("No document matches.", "맞는 문서가 없습니다.")}</Text>
      )}
      <LoadMore list={list} />
      {opened && <DocumentText collectionId={collection.id} document={opened} onClose={() => setOpened(undefined)} />}
    </Stack>
  );
}
