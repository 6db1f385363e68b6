import { Alert, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { asInputs, startInputs } from "@/graph/inputs";
import { t } from "@/i18n";
import type { EditorProps } from "@/plugins";
import { Schedules } from "./Schedules";
import { Webhooks } from "./Webhooks";

export default function TriggersPanel({ workflow, document, watchRun }: EditorProps) {
  const isPublished = workflow.published_version !== null;
  // Triggers run the published version, so its inputs are the ones to fill in.
  const form = useQuery({
    queryKey: ["published inputs", workflow.id, workflow.published_version],
    queryFn: () => api.get<Schemas["FormOut"]>(`/workflows/${workflow.id}/form`),
    enabled: isPublished,
  });
  const declared = form.data ? asInputs(form.data.inputs) : startInputs(document);

  return (
    <Stack gap="lg">
      {(!isPublished || workflow.has_unpublished_changes) && (
        <Alert color="yellow" p="xs">
          {isPublished
            ? t(
                `These run version ${workflow.published_version}. Publish to include your latest edits.`,
                `버전 ${workflow.published_version}이(가) 실행됩니다. 최근 수정 내용을 반영하려면 게시하세요.`,
              )
            : t("Nothing here runs until you publish the workflow.", "워크플로를 게시해야 일정과 웹훅이 실행됩니다.")}
        </Alert>
      )}
      <Schedules workflowId={workflow.id} declared={declared} watchRun={watchRun} />
      <Webhooks workflowId={workflow.id} declared={declared} />
    </Stack>
  );
}
