import { Card, SimpleGrid, Text } from "@mantine/core";
import { IconMessages } from "@tabler/icons-react";
import { Link } from "react-router";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, Loading } from "@/ui/states";

export default function ChatsPage() {
  const chats = usePaged<Schemas["ChatOut"]>("/chats");
  return (
    <Page
      title={t("Chat", "채팅")}
      description={t("Published workflows that you can talk to.", "대화할 수 있는 게시된 워크플로입니다.")}
    >
      <ErrorAlert error={chats.error} />
      {chats.isPending && <Loading />}
      {chats.isSuccess && !chats.items.length && (
        <Empty icon={IconMessages} title={t("No chats yet", "아직 채팅이 없습니다")}>
          {t(
            "Publish the Chat assistant template, or ask a colleague to share a chat with you.",
            "채팅 도우미 템플릿을 게시하거나 동료에게 채팅 공유를 요청하세요.",
          )}
        </Empty>
      )}
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {chats.items.map((chat) => (
          <Card key={chat.id} component={Link} to={`/chat/${chat.id}`} withBorder>
            <Text fw={600}>{chat.name}</Text>
            <Text size="sm" c="dimmed" lineClamp={3}>
              {chat.description}
            </Text>
          </Card>
        ))}
      </SimpleGrid>
    </Page>
  );
}
