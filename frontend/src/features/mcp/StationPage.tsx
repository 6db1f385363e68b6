import { Anchor, Button, Code, Modal, Paper, Text, Title } from "@mantine/core";
import { IconPlugConnected, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "react-router";
import { useUser } from "@/api/session";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, Loading } from "@/ui/states";
import { useLongList } from "@/ui/useLongList";
import { ServerCard } from "./ServerCard";
import { ServerForm } from "./ServerForm";
import { useServers, type Server } from "./servers";

function OwnEndpoint() {
  const xgen = { type: "http", url: `${location.origin}/mcp`, headers: { Authorization: "Bearer TOKEN" } };
  return (
    <Paper withBorder p="md">
      <Title order={2} mb={4}>
        {t("Use XGEN from an MCP client", "MCP 클라이언트에서 XGEN 사용하기")}
      </Title>
      <Text size="sm">
        {t(
          "Your published workflows, search and TableData are tools at ",
          "게시된 워크플로, 검색, TableData를 이 주소에서 도구로 쓸 수 있습니다: ",
        )}
        <Code>{location.origin}/mcp</Code>{" "}
        <Anchor component={Link} to="/account" inherit underline="always">
          {t("Create a token", "토큰 만들기")}
        </Anchor>
      </Text>
      <Text size="sm" mt="xs" mb={4}>
        {t(
          "Put this in the client's settings, with your token for TOKEN.",
          "클라이언트 설정에 아래 내용을 넣고 TOKEN을 내 토큰으로 바꾸세요.",
        )}
      </Text>
      <Code block style={{ whiteSpace: "pre-wrap" }}>
        {JSON.stringify({ mcpServers: { xgen } })}
      </Code>
    </Paper>
  );
}

export default function StationPage() {
  const servers = useServers();
  const isAdmin = useUser().role === "admin";
  const shown = useLongList(servers.items, ({ name }) => name);
  const [editing, setEditing] = useState<Server | "new" | null>(null);
  const add = isAdmin && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setEditing("new")}>
      {t("Add a server", "서버 추가")}
    </Button>
  );
  return (
    <Page
      title={t("MCP Station", "MCP 스테이션")}
      description={t(
        "Servers whose tools workflows and agents can call. Each starts when it is needed and stops when it is idle.",
        "워크플로와 에이전트가 도구를 호출할 수 있는 서버입니다. 필요할 때 시작되고 쓰지 않으면 멈춥니다.",
      )}
      actions={add}
    >
      <ErrorAlert error={servers.error} />
      {servers.isPending && <Loading />}
      {servers.isSuccess && !servers.items.length && (
        <Empty icon={IconPlugConnected} title={t("No servers yet", "아직 서버가 없습니다")}>
          {isAdmin
            ? t(
                "Add a web browser, or any MCP server by its command or address.",
                "웹 브라우저나 MCP 서버를 추가하세요.",
              )
            : t("Ask an admin to add one and share it with you.", "관리자에게 서버 추가와 공유를 요청하세요.")}
        </Empty>
      )}
      {shown.search}
      {shown.items.map((server) => (
        <ServerCard key={server.id} server={server} onEdit={() => setEditing(server)} />
      ))}
      {shown.foot}
      <OwnEndpoint />
      <Modal
        size="lg"
        opened={editing !== null}
        onClose={() => setEditing(null)}
        title={editing === "new" ? t("Add a server", "서버 추가") : editing?.name}
      >
        {editing && <ServerForm server={editing === "new" ? undefined : editing} onSaved={() => setEditing(null)} />}
      </Modal>
    </Page>
  );
}
