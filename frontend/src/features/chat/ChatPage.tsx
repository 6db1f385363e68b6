import { ActionIcon, Button, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { Page } from "@/ui/Page";
import { ErrorAlert, Loading, LoadMore } from "@/ui/states";
import { Conversation, newConversationId } from "./Conversation";

export default function ChatPage() {
  const workflow = useParams().id!;
  const form = useQuery({
    queryKey: [`/workflows/${workflow}/form`],
    queryFn: () => api.get<Schemas["FormOut"]>(`/workflows/${workflow}/form`),
  });
  if (form.data) return <Chat key={workflow} {...form.data} />;
  return <Page title={t("Chat", "채팅")}>{form.error ? <ErrorAlert error={form.error} /> : <Loading />}</Page>;
}

function Chat({ id: workflow, name, description }: Schemas["FormOut"]) {
  useDocumentTitle(`${name} · XGEN`);
  const [search, setSearch] = useSearchParams();
  const [fresh, setFresh] = useState(newConversationId);
  const current = search.get("conversation") ?? fresh;
  const conversations = usePaged<Schemas["ConversationOut"]>(`/workflows/${workflow}/conversations`);

  function startNew() {
    setFresh(newConversationId());
    setSearch({});
  }

  const remove = useMutation({
    mutationFn: async ({ id, title }: Schemas["ConversationOut"]) => {
      const question = { title: t("Delete this conversation?", "이 대화를 삭제할까요?"), message: title };
      if (!(await confirm({ ...question, action: t("Delete", "삭제") }))) return;
      await api.delete(`/workflows/${workflow}/conversations/${encodeURIComponent(id)}`);
      if (id === current) startNew();
      await conversations.refetch();
    },
  });

  return (
    <div className="chat-page">
      <nav className="chat-list" aria-label={t("Conversations", "대화 목록")}>
        <Title order={1} size="h5" px={8} py={6}>
          {name}
        </Title>
        <Button variant="default" leftSection={<IconPlus size={16} />} mb={8} flex="none" onClick={startNew}>
          {t("New conversation", "새 대화")}
        </Button>
        {conversations.items.map((one) => (
          <div key={one.id} className="chat-link" data-current={one.id === current || undefined}>
            <Link to={`?conversation=${encodeURIComponent(one.id)}`} aria-current={one.id === current && "page"}>
              {one.title}
            </Link>
            <ActionIcon
              size="sm"
              aria-label={t(`Delete ${one.title}`, `${one.title} 삭제`)}
              onClick={() => remove.mutate(one)}
            >
              <IconTrash size={14} />
            </ActionIcon>
          </div>
        ))}
        <LoadMore list={conversations} />
      </nav>
      <Conversation
        key={current}
        workflow={workflow}
        id={current}
        greeting={description}
        onSent={() => setSearch({ conversation: current }, { replace: true })}
      />
    </div>
  );
}
