import { Code, Menu, Modal, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "@/api/client";
import type { Input } from "@/graph/inputs";
import { t } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { Copyable } from "./Copyable";
import { TriggerCard } from "./TriggerCard";
import { TriggerSection, useTriggers } from "./TriggerSection";
import { choicesOf, WebhookForm, type Webhook } from "./WebhookForm";

export function Webhooks({ workflowId, declared }: { workflowId: string; declared: Input[] }) {
  const list = useTriggers<Webhook>(`/workflows/${workflowId}/webhooks`);
  const [editing, setEditing] = useState<Webhook | "new" | null>(null);
  const [revealed, setRevealed] = useState<Webhook | null>(null);

  async function renew(webhook: Webhook) {
    const action = t("Make a new secret", "새 비밀 키 만들기");
    const message = t("The present secret stops working at once.", "지금 쓰는 비밀 키는 즉시 무효가 됩니다.");
    if (await confirm({ title: action, message, action }))
      setRevealed(await api.post(`/webhooks/${webhook.id}/secret`));
  }

  async function remove(webhook: Webhook) {
    const title = t("Delete this webhook?", "이 웹훅을 삭제할까요?");
    const message = t("Its address stops working at once.", "이 주소는 즉시 쓸 수 없게 됩니다.");
    if (await confirm({ title, message, action: t("Delete", "삭제") })) await api.delete(`/webhooks/${webhook.id}`);
  }

  function onSaved(webhook: Webhook) {
    setEditing(null);
    if (webhook.secret) setRevealed(webhook);
    void list.refetch();
  }

  return (
    <TriggerSection
      title={t("Webhooks", "웹훅")}
      add={t("Add webhook", "웹훅 추가")}
      onAdd={() => setEditing("new")}
      hint={t("Give another system an address that starts it.", "다른 시스템이 이 워크플로를 시작할 주소를 만듭니다.")}
      list={list}
    >
      {list.items?.map((webhook) => (
        <TriggerCard
          key={webhook.id}
          title={webhook.name || t("Webhook", "웹훅")}
          enabled={webhook.enabled}
          onSwitch={(enabled) =>
            list.change(() => api.put(`/webhooks/${webhook.id}`, { ...choicesOf(webhook), enabled }))
          }
          menu={
            <>
              <Menu.Item onClick={() => setEditing(webhook)}>{t("Edit", "수정")}</Menu.Item>
              <Menu.Item onClick={() => list.change(() => renew(webhook))}>{t("New secret", "새 비밀 키")}</Menu.Item>
              <Menu.Item c="var(--bad)" onClick={() => list.change(() => remove(webhook))}>
                {t("Delete", "삭제")}
              </Menu.Item>
            </>
          }
        >
          <Text size="xs" c="dimmed">
            {webhook.wait ? t("Answers with the outputs", "결과로 응답") : t("Answers at once", "즉시 응답")} ·{" "}
            {t(`runs as ${webhook.runs_as}`, `${webhook.runs_as} 권한으로 실행`)}
          </Text>
          <Copyable label={t("Address", "주소")} value={webhook.url} />
        </TriggerCard>
      ))}
      <Modal opened={editing !== null} onClose={() => setEditing(null)} title={t("Webhook", "웹훅")}>
        {editing && (
          <WebhookForm
            workflowId={workflowId}
            declared={declared}
            webhook={editing === "new" ? undefined : editing}
            onSaved={onSaved}
          />
        )}
      </Modal>
      <Modal
        opened={revealed !== null}
        onClose={() => setRevealed(null)}
        closeOnClickOutside={false}
        title={t("Copy the secret now", "지금 비밀 키를 복사하세요")}
        size={620}
      >
        {revealed && (
          <Stack gap="sm">
            <Text size="sm">{t("It is not shown again.", "이 창을 닫으면 다시 볼 수 없습니다.")}</Text>
            <Copyable label={t("Secret", "비밀 키")} value={revealed.secret!} />
            <Code block tabIndex={0}>
              {example(revealed)}
            </Code>
          </Stack>
        )}
      </Modal>
    </TriggerSection>
  );
}

function example({ url, proof, secret }: Webhook): string {
  const call = `curl ${url} \\\n  -H 'Content-Type: application/json' -d "$BODY" \\\n  -H`;
  if (proof === "secret") return `BODY='{}'\n${call} 'X-Webhook-Secret: ${secret}'`;
  const sum = `SUM=$(printf %s "$BODY" | openssl dgst -sha256 -hmac '${secret}' -r | cut -c-64)`;
  return `BODY='{}'\n${sum}\n${call} "X-Hub-Signature-256: sha256=$SUM"`;
}
