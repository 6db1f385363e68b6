import { Button, Group, Select, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import type { Input } from "@/graph/inputs";
import { t } from "@/i18n";

export type Webhook = Schemas["WebhookOut"];
type Choices = Required<Schemas["WebhookIn"]>;

export function choicesOf({ name, proof, wait, body_input, enabled }: Choices): Choices {
  return { name, proof, wait, body_input, enabled };
}

interface Props {
  workflowId: string;
  declared: Input[];
  webhook?: Webhook;
  onSaved(webhook: Webhook): void;
}

const NEW: Choices = { name: "", proof: "secret", wait: 0, body_input: null, enabled: true };

export function WebhookForm({ workflowId, declared, webhook, onSaved }: Props) {
  const [choices, setChoices] = useState(choicesOf(webhook ?? NEW));
  const set = (changes: Partial<Choices>) => setChoices({ ...choices, ...changes });
  const saving = useMutation({
    mutationFn: () =>
      webhook
        ? api.put<Webhook>(`/webhooks/${webhook.id}`, choices)
        : api.post<Webhook>(`/workflows/${workflowId}/webhooks`, choices),
    onSuccess: onSaved,
  });
  const whole = declared.filter((input) => ["json", "text", "file"].includes(input.type ?? "text"));
  const waits = [...new Set([0, 30, 120, choices.wait])];

  return (
    <Stack gap="sm">
      <TextInput
        label={t("Name", "이름")}
        placeholder={t("Who calls it", "호출하는 곳")}
        maxLength={200}
        data-autofocus
        value={choices.name}
        onChange={(event) => set({ name: event.target.value })}
      />
      <Select
        label={t("The caller", "인증 방식")}
        allowDeselect={false}
        value={choices.proof}
        onChange={(proof) => set({ proof: proof as Choices["proof"] })}
        data={[
          { value: "secret", label: t("Sends the secret in a header", "헤더에 비밀 키를 담아 전송") },
          { value: "signature", label: t("Signs the body (HMAC-SHA256)", "본문에 서명(HMAC-SHA256)") },
        ]}
      />
      <Select
        label={t("Answer", "응답")}
        allowDeselect={false}
        value={String(choices.wait)}
        onChange={(wait) => set({ wait: Number(wait) })}
        data={waits.map((wait) => ({
          value: String(wait),
          label: wait
            ? t(`With the outputs, waiting up to ${wait} s`, `최대 ${wait}초 기다려 결과로 응답`)
            : t("At once", "즉시 응답"),
        }))}
      />
      <Select
        label={t("Inputs", "입력값")}
        allowDeselect={false}
        value={choices.body_input ?? ""}
        onChange={(name) => set({ body_input: name || null })}
        data={[
          { value: "", label: t("Fields of the body, by name", "본문에서 이름이 같은 필드") },
          ...whole.map(({ name }) => ({
            value: name,
            label: t(`The whole body, as “${name}”`, `본문 전체를 “${name}”에`),
          })),
        ]}
      />
      <Group justify="flex-end">
        <Button loading={saving.isPending} onClick={() => saving.mutate()}>
          {t("Save webhook", "웹훅 저장")}
        </Button>
      </Group>
    </Stack>
  );
}
