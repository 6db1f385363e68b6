import { Alert, Button, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, problemText } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import type { JsonSchema } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import { t } from "@/i18n";
import { formatAgo } from "@/i18n/format";
import type { SettingsSectionProps } from "@/plugins";
import { notify } from "@/ui/notify";

const SCHEMA: JsonSchema = {
  type: "object",
  properties: {
    connection: {
      type: "string",
      "x-ui": {
        title: ["Notify through", "알림을 보낼 연결"],
        widget: "connection",
        options: { kinds: ["smtp", "chat_webhook"] },
      },
    },
    to: {
      type: "array",
      items: { type: "string" },
      "x-ui": {
        title: ["Mail to", "메일 받는 사람"],
        help: ["Only for a mail connection.", "메일 연결에만 필요합니다."],
      },
    },
    workflow: {
      type: "string",
      "x-ui": {
        title: ["Start a workflow", "시작할 워크플로"],
        widget: "workflow",
        help: [
          "It gets those of these inputs that it has: run, workflow, workflow_name, node, code, error, error_ko, url.",
          "다음 중 그 워크플로에 있는 입력이 채워집니다: run, workflow, workflow_name, node, code, error, error_ko, url.",
        ],
      },
    },
  },
};

export default function FailureAlert({ workflow, settings, onChange }: SettingsSectionProps) {
  const [latest] = usePaged<Schemas["AlertOut"]>(`/workflows/${workflow.id}/alerts`).items;
  const { connection, to } = settings.on_failure ?? {};
  const trying = useMutation({
    mutationFn: () => api.post(`/workflows/${workflow.id}/alerts/test`, { connection, to }),
    onSuccess: () => notify(t("The test message was sent.", "테스트 메시지를 보냈습니다.")),
  });
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        {t(
          "Applies once published, to every run that is not started from the editor.",
          "게시한 뒤부터, 편집기 밖에서 시작된 모든 실행에 적용됩니다.",
        )}
      </Text>
      <SchemaForm
        schema={SCHEMA}
        expressions={false}
        value={settings.on_failure ?? {}}
        onChange={(value) => onChange({ on_failure: Object.keys(value).length ? value : undefined })}
      />
      {connection && (
        <Button variant="default" size="xs" w="fit-content" loading={trying.isPending} onClick={() => trying.mutate()}>
          {t("Send a test message", "테스트 메시지 보내기")}
        </Button>
      )}
      {latest?.error && (
        <Alert color="red" p="xs" title={t("The last alert did not go out", "마지막 알림을 보내지 못했습니다")}>
          {problemText(latest.error)} ({formatAgo(latest.created_at)})
        </Alert>
      )}
    </Stack>
  );
}
