import { ActionIcon, Textarea } from "@mantine/core";
import { IconArrowUp, IconPlayerStopFilled } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "@/i18n";
import { isComposing } from "@/ui/keys";

interface Props {
  /** If it rejects, the text comes back into the box. */
  onSend(message: string): Promise<unknown>;
  /** Given while an answer is on its way. */
  onStop?(): void;
  busy: boolean;
}

export function Composer({ onSend, onStop, busy }: Props) {
  const [text, setText] = useState("");

  function send() {
    if (busy || !text.trim()) return;
    setText("");
    onSend(text.trim()).catch(() => setText((typed) => text + typed));
  }

  return (
    <div className="chat-composer">
      <Textarea
        autosize
        autoFocus
        maxRows={8}
        variant="unstyled"
        aria-label={t("Message", "메시지")}
        placeholder={t("Write a message", "메시지를 입력하세요")}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
          event.preventDefault();
          send();
        }}
      />
      {onStop ? (
        <ActionIcon variant="default" size="lg" radius="xl" aria-label={t("Stop", "중지")} onClick={onStop}>
          <IconPlayerStopFilled size={14} />
        </ActionIcon>
      ) : (
        <ActionIcon
          variant="filled"
          color="brand"
          size="lg"
          radius="xl"
          aria-label={t("Send", "보내기")}
          disabled={busy || !text.trim()}
          onClick={send}
        >
          <IconArrowUp size={18} />
        </ActionIcon>
      )}
    </div>
  );
}
