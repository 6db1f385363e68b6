import { ActionIcon, Anchor, Group, Table, Text } from "@mantine/core";
import { IconRefresh, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, problemText } from "@/api/client";
import type { Problem } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo, groupDigits } from "@/i18n/format";
import { confirm } from "@/ui/confirm";
import { StatusIcon } from "@/ui/Status";
import { Meter } from "./Activity";
import { pathOf, useRefresh, type Collection, type CollectionDocument } from "./collections";

interface Props {
  collection: Collection;
  document: CollectionDocument;
  onOpen(): void;
}

export function DocumentRow({ collection, document, onOpen }: Props) {
  const { name, passages } = document;
  const path = pathOf(collection.id, "documents", document.id);
  const onSettled = useRefresh();
  const retry = useMutation({ mutationFn: () => api.post(`${path}/retry`), onSettled });
  const remove = useMutation({ mutationFn: () => api.delete(path), onSettled });

  async function askToRemove() {
    const question = {
      title: t(`Remove “${name}”?`, `“${name}” 문서를 삭제할까요?`),
      message: t("Searches will no longer find its passages.", "이 문서의 구절은 더 이상 검색되지 않습니다."),
      action: t("Remove", "삭제"),
    };
    if (document.status === "failed" || (await confirm(question))) remove.mutate();
  }

  return (
    <Table.Tr>
      <Table.Td style={{ overflowWrap: "anywhere" }}>
        {passages ? (
          <Anchor component="button" size="sm" ta="left" onClick={onOpen}>
            {name}
          </Anchor>
        ) : (
          name
        )}
      </Table.Td>
      <Table.Td>
        <DocumentStatus document={document} />
      </Table.Td>
      <Table.Td ta="right">{passages ? groupDigits(passages) : ""}</Table.Td>
      <Table.Td c="dimmed">{formatAgo(document.created_at)}</Table.Td>
      <Table.Td>
        {collection.can_edit && (
          <Group gap={4} justify="flex-end" wrap="nowrap">
            {document.status === "failed" && (
              <ActionIcon aria-label={t(`Try ${name} again`, `${name} 다시 시도`)} onClick={() => retry.mutate()}>
                <IconRefresh size={16} />
              </ActionIcon>
            )}
            <ActionIcon aria-label={t(`Remove ${name}`, `${name} 삭제`)} onClick={askToRemove}>
              <IconTrash size={16} />
            </ActionIcon>
          </Group>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function DocumentStatus({ document }: { document: CollectionDocument }) {
  if (document.status === "indexing") {
    return <Meter label={t("Indexing", "색인 중")} percent={(100 * document.indexed) / (document.passages || 1)} />;
  }
  const [icon, label] = (
    {
      queued: ["queued", t("Waiting to be read", "읽기 대기 중")],
      ready: ["succeeded", t("Ready", "준비됨")],
      failed: ["failed", document.error && problemText(document.error as Problem)],
    } as const
  )[document.status];
  const scanned = document.scanned_pages.join(", ");
  return (
    <>
      <Group gap={6} wrap="nowrap">
        <StatusIcon status={icon} />
        {label}
      </Group>
      {scanned && (
        <Text size="xs" c="var(--warn)" lineClamp={2}>
          {t(`Pages left out, being pictures with no text: ${scanned}`, `글자 없이 그림만 있어 빠진 쪽: ${scanned}`)}
        </Text>
      )}
    </>
  );
}
