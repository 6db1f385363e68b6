import { Anchor, Button, Group } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { IconMessages, IconPlus } from "@tabler/icons-react";
import { Link } from "react-router";
import { useEditor } from "@/features/editor/store/editor";
import { t } from "@/i18n";
import type { EditorProps } from "@/plugins";
import { Empty } from "@/ui/states";
import { asChat, isChat } from "./asChat";
import { Conversation, newConversationId } from "./Conversation";

export default function ChatPanel({ workflow, document, save, watchRun }: EditorProps) {
  const editor = useEditor();
  const [id, setId] = useSessionStorage({
    key: `xgen-draft-chat/${workflow.id}`,
    defaultValue: newConversationId(),
    getInitialValueInEffect: false,
  });

  if (!isChat(document)) {
    const turnOn = () => editor.edit((now) => asChat(now, editor.store.getState().types));
    return (
      <Empty
        icon={IconMessages}
        title={t("Talk to this workflow", "이 워크플로와 대화하기")}
        action={<Button onClick={turnOn}>{t("Make it a chat", "채팅으로 만들기")}</Button>}
      >
        {t(
          "Each message starts a run as the input “message”. The output “answer” is the reply.",
          "메시지마다 “message” 입력으로 실행되고, “answer” 출력이 답변이 됩니다.",
        )}
      </Empty>
    );
  }

  return (
    <div className="chat-panel">
      <Group justify="space-between" p={8}>
        <Button
          size="compact-sm"
          variant="subtle"
          leftSection={<IconPlus size={14} />}
          onClick={() => setId(newConversationId())}
        >
          {t("New conversation", "새 대화")}
        </Button>
        {workflow.published_version !== null && (
          <Anchor component={Link} to={`/chat/${workflow.id}`} size="sm" c="var(--accent)" mr={6}>
            {t("Open the published chat", "게시된 채팅 열기")}
          </Anchor>
        )}
      </Group>
      <Conversation
        key={id}
        draft
        workflow={workflow.id}
        id={id}
        greeting={t(
          "This talks to the draft, and the canvas shows each run.",
          "초안과 대화하며, 실행 과정은 캔버스에 표시됩니다.",
        )}
        beforeSend={save}
        onSent={watchRun}
      />
    </div>
  );
}
