import { IconMessages } from "@tabler/icons-react";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import { hasEnded, type Run, type Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Empty, ErrorAlert, LoadMore } from "@/ui/states";
import { Answer, LiveAnswer, type Turn } from "./Answer";
import { Composer } from "./Composer";
import "./chat.css";

interface Props {
  workflow: string;
  /** The conversation, which exists from its first message on. */
  id: string;
  greeting: string;
  draft?: boolean;
  beforeSend?(): Promise<void>;
  onSent(run: string): void;
}

export function newConversationId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function Conversation({ workflow, id, greeting, draft, beforeSend, onSent }: Props) {
  const client = useQueryClient();
  const turns = usePaged<Turn>(`/workflows/${workflow}/conversations/${encodeURIComponent(id)}`);
  async function showRun(run: string) {
    onSent(run);
    void client.invalidateQueries({ queryKey: [`/workflows/${workflow}/conversations`] });
    await turns.refetch();
  }
  const send = useMutation({
    meta: { quiet: true },
    mutationFn: async (message: string) => {
      await beforeSend?.();
      return api.post<Schemas["MessageSent"]>(`/workflows/${workflow}/chat`, { message, conversation: id, draft });
    },
    onSuccess: ({ run }) => showRun(run),
  });
  // Resumed and not sent anew, so that what its tools have done is not done twice.
  const retry = useMutation({
    mutationFn: async (run: string) => {
      await beforeSend?.();
      return api.post<Run>(`/runs/${run}/resume`, { use: draft ? "draft" : "published" });
    },
    onSuccess: (run) => showRun(run.id),
  });
  const stop = useMutation({ mutationFn: (run: string) => api.post(`/runs/${run}/cancel`) });
  const running = turns.items.find((turn) => !hasEnded(turn.status));
  const busy = send.isPending || retry.isPending || running !== undefined;

  return (
    <div className="chat">
      <div className="chat-scroll" tabIndex={0} role="log" aria-label={t("Conversation", "대화")}>
        <div className="chat-turns">
          <LoadMore list={turns} />
          {turns.isSuccess && !turns.items.length && !send.isPending && (
            <Empty icon={IconMessages} title={t("What would you like to ask?", "무엇이 궁금하신가요?")}>
              {greeting}
            </Empty>
          )}
          {turns.items.toReversed().map((turn) => (
            <div key={turn.run} className="chat-turn">
              <div className="chat-message plain-text">{turn.message}</div>
              <div className="chat-answer">
                {hasEnded(turn.status) ? (
                  <Answer
                    turn={turn}
                    onRetry={turn === turns.items[0] && !busy ? () => retry.mutate(turn.run) : undefined}
                  />
                ) : (
                  <LiveAnswer run={turn.run} onDone={turns.refetch} />
                )}
              </div>
            </div>
          ))}
          {send.isPending && !running && <div className="chat-message plain-text">{send.variables}</div>}
          <ErrorAlert error={send.error ?? turns.error} />
        </div>
      </div>
      <Composer busy={busy} onSend={send.mutateAsync} onStop={running && (() => stop.mutate(running.run))} />
    </div>
  );
}
