import { Anchor, CloseButton, Tabs, Text } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import { Link, useParams } from "react-router";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { useCatalogue } from "@/api/queries";
import type { Schemas, Step } from "@/api/types";
import { Canvas } from "@/features/canvas/Canvas";
import { containersOf, type LiveStore } from "@/features/canvas/liveRun";
import { findNode, indexTypes, nodeTitle, type NodeTypes } from "@/graph/document";
import { openDocument } from "@/graph/open";
import { t } from "@/i18n";
import { Dock } from "@/ui/Dock";
import { HomeLink } from "@/ui/Logo";
import { DeadEnd, Loading } from "@/ui/states";
import { NamedValues } from "@/ui/value/ValueView";
import { RunHeading } from "./RunHeading";
import { RunOutcome } from "./RunOutcome";
import { StepData } from "./StepData";
import { useLoopSamples, useSteps } from "./steps";
import { Timeline } from "./Timeline";
import { useLiveRun } from "./useLiveRun";

type Detail = Schemas["RunDetail"];

/** The chosen step, or else the node's latest. A finished run's events hold no steps of a loop's body. */
function NodeData({
  runId,
  live,
  node,
  step,
  inLoop,
  onClose,
}: {
  runId: string;
  live: LiveStore;
  node: string;
  step?: Step;
  inLoop: boolean;
  onClose(): void;
}) {
  const latest = useStore(live, (state) => state.stages[node]);
  const first = useSteps(runId, live, { node, limit: "1" }).items[0];
  const stage = step && step.number !== latest?.number ? step : (latest ?? first);
  const close = <CloseButton aria-label={t("Back to the result", "결과로 돌아가기")} onClick={onClose} />;
  if (stage) return <StepData runId={runId} stage={stage} live={live} inLoop={inLoop} actions={close} />;
  return (
    <div className="dock-head">
      <h2 className="spacer">{t("This node has not run.", "실행되지 않은 노드입니다.")}</h2>
      {close}
    </div>
  );
}

function RunView({ id, detail, types }: { id: string; detail: Detail; types: NodeTypes }) {
  const document = useMemo(() => (detail.document ? openDocument(detail.document, types) : undefined), [detail, types]);
  const { live, run } = useLiveRun(id, document);
  const [chosen, setChosen] = useState<{ id: string; step?: Step }>();
  const samples = useLoopSamples(run, document);
  const picture = useMemo(
    () => document && { document, types, samples, selected: chosen ? [chosen.id] : [] },
    [document, types, samples, chosen],
  );
  const open = (node: string | null) => setChosen(node ? { id: node } : undefined);
  const ownNode = (step: Step) => {
    const node = document && findNode(document, step.node);
    return (node?.parent ?? undefined) === containersOf(step.path).at(-1) ? node : undefined;
  };
  useDocumentTitle(`${detail.workflow_name} · XGEN`);

  const data = chosen ? (
    <NodeData
      key={`${chosen.id} ${chosen.step?.number}`}
      runId={id}
      live={live}
      node={chosen.id}
      step={chosen.step ?? samples?.[chosen.id]?.step}
      inLoop={Boolean(document && findNode(document, chosen.id)?.parent)}
      onClose={() => open(null)}
    />
  ) : (
    <Tabs defaultValue="result" className="dock-tabs" keepMounted={false}>
      <Tabs.List px={6}>
        <Tabs.Tab value="result">{t("Result", "결과")}</Tabs.Tab>
        <Tabs.Tab value="inputs">{t("Inputs", "입력")}</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="result" className="dock-body" tabIndex={0}>
        {run && <RunOutcome run={run} live={live} onOpenNode={document && open} />}
      </Tabs.Panel>
      <Tabs.Panel value="inputs" className="dock-body" tabIndex={0}>
        {Object.keys(detail.inputs).length ? (
          <NamedValues values={detail.inputs} />
        ) : (
          t("It had no inputs.", "입력이 없습니다.")
        )}
      </Tabs.Panel>
    </Tabs>
  );

  return (
    <div className="workspace">
      <header className="top-bar">
        <HomeLink />
        <Anchor component={Link} to="/runs" size="sm" c="dimmed" ml={8}>
          {t("Runs", "실행 기록")} /
        </Anchor>
        <Text component="h1" size="sm" fw={600} maw="25vw" truncate>
          {detail.workflow_name}
        </Text>
        {run && <RunHeading run={run} detail={detail} live={live} />}
      </header>
      <main className="workspace-body">
        <div className="workspace-middle">
          {picture && (
            <ReactFlowProvider>
              <Canvas picture={picture} live={live} onSelect={() => {}} onOpen={open} reveal={chosen} />
            </ReactFlowProvider>
          )}
          {picture ? (
            <Dock side="bottom" label={t("Data", "데이터")}>
              {data}
            </Dock>
          ) : (
            data
          )}
        </div>
        <Dock side="right" label={t("Timeline", "타임라인")}>
          <div className="dock-head">
            <h2>{t("Timeline", "타임라인")}</h2>
          </div>
          <div className="dock-body" style={{ paddingInline: 6 }}>
            <Timeline
              runId={id}
              live={live}
              chosen={chosen?.step?.number}
              onChoose={(step) => setChosen({ id: step.node, step })}
              titleOf={(step) => ownNode(step) && nodeTitle(types, ownNode(step)!)}
            />
          </div>
        </Dock>
      </main>
    </div>
  );
}

export default function RunPage() {
  const id = useParams().id!;
  const nodes = useCatalogue().data?.nodes;
  const types = useMemo(() => nodes && indexTypes(nodes), [nodes]);
  const { data: detail, error } = useQuery({
    queryKey: ["run detail", id],
    queryFn: () => api.get<Detail>(`/runs/${id}/detail`),
    staleTime: Infinity,
  });
  if (error) return <DeadEnd title={error.message} />;
  return detail && types ? <RunView key={id} id={id} detail={detail} types={types} /> : <Loading />;
}
