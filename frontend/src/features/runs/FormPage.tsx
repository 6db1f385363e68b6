import { Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearchParams } from "react-router";
import { api } from "@/api/client";
import { hasEnded, type Run, type Schemas } from "@/api/types";
import { asInputs } from "@/graph/inputs";
import { t } from "@/i18n";
import { formatElapsed } from "@/i18n/format";
import { Page } from "@/ui/Page";
import { DeadEnd, Loading } from "@/ui/states";
import { StatusBadge } from "@/ui/Status";
import { InputsForm } from "./InputsForm";
import { RunOutcome } from "./RunOutcome";
import { useLiveRun } from "./useLiveRun";

function Result({ runId }: { runId: string }) {
  const { live, run } = useLiveRun(runId);
  const cancel = useMutation({ mutationFn: () => api.post(`/runs/${runId}/cancel`) });
  if (!run) return <Loading />;
  return (
    <Stack component="section" aria-label={t("Result", "결과")}>
      <Group gap="xs">
        <Title order={2}>{t("Result", "결과")}</Title>
        <StatusBadge status={run.status} />
        <Text size="xs" c="dimmed">
          {formatElapsed(run)}
        </Text>
        {!hasEnded(run.status) && (
          <Button size="compact-xs" variant="default" onClick={() => cancel.mutate()}>
            {t("Stop", "중지")}
          </Button>
        )}
      </Group>
      <RunOutcome run={run} live={live} />
    </Stack>
  );
}

/** A published workflow, for colleagues who only run it. The run is in the address, so a reload keeps it. */
export default function FormPage() {
  const id = useParams().id!;
  const [query, setQuery] = useSearchParams();
  const runId = query.get("run");
  const { data: form, error } = useQuery({
    queryKey: ["form", id],
    queryFn: () => api.get<Schemas["FormOut"]>(`/workflows/${id}/form`),
  });
  if (error) return <DeadEnd title={error.message} />;
  if (!form) return <Loading />;

  async function run(inputs: Record<string, unknown>) {
    const started = await api.post<Run>(`/workflows/${id}/runs`, { inputs }, { query: { trigger: "form" } });
    setQuery({ run: started.id }, { replace: true });
  }
  const links = (
    <>
      {form.chat && (
        <Button component={Link} to={`/chat/${id}`} variant="default" size="xs">
          {t("Open as a chat", "채팅으로 열기")}
        </Button>
      )}
      <Button component={Link} to={`/runs?workflow=${id}`} variant="default" size="xs">
        {t("Earlier runs", "이전 실행")}
      </Button>
    </>
  );
  return (
    <Page title={form.name} description={form.description} actions={links}>
      <Paper withBorder p="lg" maw={560}>
        <InputsForm inputs={asInputs(form.inputs)} onSubmit={run} />
      </Paper>
      {runId && <Result key={runId} runId={runId} />}
    </Page>
  );
}
