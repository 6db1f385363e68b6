import { ActionIcon, Anchor, Button, FileButton, Group, Modal, Paper, Stack, Text, Title } from "@mantine/core";
import { IconFileStar, IconTable, IconTrash, IconUpload } from "@tabler/icons-react";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, fileUrl } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo, formatBytes, formatRows } from "@/i18n/format";
import { confirm } from "@/ui/confirm";
import { notify } from "@/ui/notify";
import { Page } from "@/ui/Page";
import { ShareButton } from "@/ui/ShareButton";
import { Empty, ErrorAlert, Loading } from "@/ui/states";
import { useLongList } from "@/ui/useLongList";
import TableView from "./grid/TableView";
import { FILES, TABLES, useUpload } from "./named";
import { Notes, type Reading } from "./reading/ReadingView";

type StoredTable = Schemas["StoredTableOut"];
type NamedFile = Schemas["NamedFileOut"];

function UploadButton({ path, item, label }: { path: string; item?: StoredTable | NamedFile; label: string }) {
  const [notes, setNotes] = useState<Reading["notes"]>([]);
  const sending = useUpload(path, (name, told) => {
    notify(t(`Saved “${name}”`, `“${name}”을(를) 저장했습니다`));
    setNotes(told);
  });
  const send = async (file: File) => {
    const losesRows = item && "row_count" in item;
    const message = t("Its present rows will be gone.", "지금 들어 있는 행은 사라집니다.");
    if (!losesRows || (await confirm({ title: item.name, message, action: label })))
      sending.mutate({ file, id: item?.id });
  };
  return (
    <>
      {/* The key clears the input, so that the same file can be chosen again. */}
      <FileButton key={sending.submittedAt} onChange={(file) => file && send(file)}>
        {(props) => (
          <Button
            {...props}
            size="xs"
            variant="default"
            leftSection={<IconUpload size={14} />}
            loading={sending.isPending}
          >
            {label}
          </Button>
        )}
      </FileButton>
      <Modal
        opened={notes.length > 0}
        onClose={() => setNotes([])}
        title={t("How the file was read", "파일을 읽은 방법")}
      >
        <Notes notes={notes} />
      </Modal>
    </>
  );
}

function Item({ path, item, children }: { path: string; item: StoredTable | NamedFile; children: ReactNode }) {
  const client = useQueryClient();
  const removing = useMutation({
    mutationFn: () => api.delete(`${path}/${item.id}`),
    onSuccess: () => client.invalidateQueries({ queryKey: [path] }),
  });
  const remove = async () => {
    const message = t(
      "Workflows that use it will no longer find it.",
      "이 항목을 쓰는 워크플로는 더 이상 찾을 수 없게 됩니다.",
    );
    if (await confirm({ title: item.name, message, action: t("Delete", "삭제") })) removing.mutate();
  };
  return (
    <Paper withBorder p="sm" role="group" aria-label={item.name}>
      <Group gap="xs" wrap="nowrap">
        <Stack gap={0} flex={1} miw={0}>
          <Text fw={600} size="sm" truncate>
            {item.name}
          </Text>
          <Text size="xs" c="dimmed">
            {children} · {item.owner} · {formatAgo(item.updated_at)}
          </Text>
        </Stack>
        {item.may_edit && <UploadButton path={path} item={item} label={t("Replace", "교체")} />}
        {item.may_manage && (
          <>
            <ShareButton kind={path === FILES ? "named_file" : "table"} id={item.id} name={item.name} compact />
            <ActionIcon variant="subtle" color="gray" aria-label={t("Delete", "삭제")} onClick={remove}>
              <IconTrash size={16} />
            </ActionIcon>
          </>
        )}
      </Group>
    </Paper>
  );
}

function Section({
  title,
  action,
  list,
  children,
}: {
  title: string;
  action: ReactNode;
  list: { isPending: boolean; error: Error | null };
  children: ReactNode;
}) {
  return (
    <Stack gap="xs" component="section" aria-label={title}>
      <Group justify="space-between">
        <Title order={2}>{title}</Title>
        {action}
      </Group>
      <ErrorAlert error={list.error} />
      {list.isPending ? <Loading /> : children}
    </Stack>
  );
}

export default function DataPage() {
  const files = usePaged<NamedFile>(FILES);
  const tables = usePaged<StoredTable>(TABLES);
  const shownFiles = useLongList(files.items, ({ name, owner }) => `${name} ${owner}`);
  const shownTables = useLongList(tables.items, ({ name, owner }) => `${name} ${owner}`);
  const [open, setOpen] = useState<StoredTable | null>(null);
  return (
    <Page
      title={t("Data", "데이터")}
      description={t("Files and tables that workflows use by name.", "워크플로가 이름으로 찾아 쓰는 파일과 표입니다.")}
    >
      <Section
        title={t("Named files", "이름 붙인 파일")}
        list={files}
        action={<UploadButton path={FILES} label={t("Add a file", "파일 추가")} />}
      >
        {shownFiles.search}
        {shownFiles.items.map((item) => (
          <Item key={item.id} path={FILES} item={item}>
            <Anchor href={fileUrl(item.file.id)} inherit underline="always">
              {item.file.name}
            </Anchor>{" "}
            · {formatBytes(item.file.size)}
          </Item>
        ))}
        {shownFiles.foot}
        {!files.items.length && (
          <Empty icon={IconFileStar} title={t("No named files yet", "아직 파일이 없습니다")}>
            {t(
              "Add one, and use it with the Named file node. Replace it here, and the next run reads the new one.",
              "파일을 추가하고 ‘이름 붙인 파일’ 노드로 쓰세요. 여기서 교체하면 다음 실행부터 새 파일을 읽습니다.",
            )}
          </Empty>
        )}
      </Section>
      <Section
        title={t("Stored tables", "저장된 표")}
        list={tables}
        action={<UploadButton path={TABLES} label={t("Import a table", "표 가져오기")} />}
      >
        {shownTables.search}
        {shownTables.items.map((item) => (
          <Item key={item.id} path={TABLES} item={item}>
            <Anchor component="button" inherit underline="always" onClick={() => setOpen(item)}>
              {formatRows(item.row_count)}
            </Anchor>
          </Item>
        ))}
        {shownTables.foot}
        {!tables.items.length && (
          <Empty icon={IconTable} title={t("No stored tables yet", "아직 저장된 표가 없습니다")}>
            {t(
              "The Save to stored table node keeps rows from one run to the next.",
              "‘저장된 표에 쓰기’ 노드로 실행이 끝난 뒤에도 행을 남길 수 있습니다.",
            )}
          </Empty>
        )}
      </Section>
      <Modal size="80%" opened={open !== null} onClose={() => setOpen(null)} title={open?.name}>
        {open && (
          <TableView
            value={{ kind: "table", id: open.table_id, columns: open.columns, row_count: open.row_count, rows: [] }}
          />
        )}
      </Modal>
    </Page>
  );
}
