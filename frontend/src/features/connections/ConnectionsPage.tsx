import { Button, Stack } from "@mantine/core";
import { IconPlug, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, Loading } from "@/ui/states";
import { useLongList } from "@/ui/useLongList";
import { ConnectionCard } from "./ConnectionCard";
import { ConnectionDialog } from "./ConnectionDialog";
import { useConnections, type Connection } from "./connections";

export default function ConnectionsPage() {
  const { data: connections, error, isPending } = useConnections();
  const shown = useLongList(connections, ({ name, owner }) => `${name} ${owner}`);
  const [dialog, setDialog] = useState<{ saved?: Connection }>();

  return (
    <Page
      title={t("Connections", "연결")}
      description={t(
        "Addresses and credentials that workflows use by name. Each is private until you share it.",
        "워크플로가 이름으로 사용하는 주소와 인증 정보입니다. 공유하기 전에는 나만 쓸 수 있습니다.",
      )}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setDialog({})}>
          {t("Add a connection", "연결 추가")}
        </Button>
      }
    >
      <ErrorAlert error={error} />
      {isPending && <Loading />}
      {connections?.length === 0 && (
        <Empty icon={IconPlug} title={t("No connections yet", "아직 연결이 없습니다")}>
          {t(
            "Add a model, a mail server, a chat webhook, a database or a web API.",
            "모델, 메일 서버, 채팅 웹훅, 데이터베이스, 웹 API를 추가하세요.",
          )}
        </Empty>
      )}
      <Stack gap="xs">
        {shown.search}
        {shown.items.map((connection) => (
          <ConnectionCard
            key={connection.id + connection.updated_at}
            connection={connection}
            onEdit={() => setDialog({ saved: connection })}
          />
        ))}
        {shown.foot}
      </Stack>
      {dialog && <ConnectionDialog saved={dialog.saved} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}
