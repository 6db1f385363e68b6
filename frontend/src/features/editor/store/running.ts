import { api, ApiError } from "@/api/client";
import { parseJson, toJson } from "@/api/json";
import type { Run, Sample } from "@/api/types";
import { createLiveStore, feed, NO_RUN } from "@/features/canvas/liveRun";
import { findNode } from "@/graph/document";
import { inputValues, isRequired, startInputs } from "@/graph/inputs";
import { loopsAround } from "@/graph/topology";
import { notifyError } from "@/ui/notify";
import { sampling, wholeStep } from "./sampling";
import type { EditorStore, RunRequest } from "./state";

/** Trying the draft: starting and watching its runs. */
export function running(store: EditorStore, userId: number, save: () => Promise<void>, open: (id: string) => void) {
  const path = `/workflows/${store.getState().workflow.id}`;
  const inputsKey = `xgen-inputs/${userId}${path}`;
  const live = createLiveStore();
  let stopWatching = () => {};
  const refreshSamples = sampling(store, path);

  function watchRun(runId: string) {
    stopWatching();
    live.setState(NO_RUN);
    const parents = new Map(store.getState().document.nodes.map((node) => [node.id, node.parent ?? undefined]));
    stopWatching = feed(live, runId, (id) => parents.get(id));
    store.setState({ runId });
  }

  live.subscribe(({ run }, before) => {
    if (!run || run.status === before.run?.status || run.status === "queued" || run.status === "running") return;
    void refreshSamples();
    const { document, panel, inspected } = store.getState();
    const failed = findNode(document, run.error?.node);
    if (failed && !panel && failed.id !== inspected && before.run) open(failed.id);
  });

  function lastInputs(): Record<string, unknown> {
    return parseJson(localStorage.getItem(inputsKey) ?? "{}");
  }

  async function start(request: RunRequest, inputs: Record<string, unknown>) {
    store.setState({ starting: true });
    try {
      await save();
      const run = await api.post<Run>(`${path}/draft/runs`, { ...request, inputs });
      localStorage.setItem(inputsKey, toJson(inputs));
      watchRun(run.id);
      live.setState({ run: { ...run, status: "queued" } });
      // A whole run's result is its outputs, which show when no node is open.
      if (!request.until && store.getState().document.nodes.some(({ type }) => type === "output")) {
        store.setState({ inspected: undefined });
      }
    } finally {
      store.setState({ starting: false });
    }
  }

  /** With the inputs of last time; it asks for them if those will not do. */
  async function run(request: RunRequest = {}) {
    const { document, starting } = store.getState();
    if (starting) return;
    const declared = startInputs(document);
    const inputs = inputValues(declared, lastInputs());
    const ask = () => store.setState({ dialog: { kind: "inputs", request } });
    if (declared.some((input) => isRequired(input) && inputs[input.name] === undefined)) return ask();
    try {
      await start(request, inputs);
    } catch (error) {
      const problem =
        error instanceof ApiError ? (error.problems.find(({ node }) => node) ?? error.problem) : undefined;
      if (
        problem &&
        !problem.node &&
        (problem.code.startsWith("input.") || declared.some(({ name }) => name === problem.field))
      )
        return ask();
      notifyError(error);
      if (findNode(document, problem?.node)) open(problem!.node!);
    }
  }

  /** A node within a loop runs only with its loop. */
  function outermost(id: string): string {
    const { document } = store.getState();
    return loopsAround(document, findNode(document, id)!).at(-1)?.id ?? id;
  }

  async function setPin(node: string, sample?: Sample) {
    const at = `${path}/pins/${encodeURIComponent(node)}`;
    await (sample ? api.put(at, { run: sample.run, step: sample.step.number }) : api.delete(at));
    const { [node]: _, ...others } = store.getState().pins;
    store.setState({ pins: sample ? { ...others, [node]: (await wholeStep(sample)).outputs } : others });
    await refreshSamples();
  }

  return {
    live,
    refreshSamples,
    watchRun,
    stopWatching: () => stopWatching(),
    lastInputs,
    start,
    run,
    setPin,
    runUntil: (id: string) => run({ until: outermost(id) }),
    runNode: (id: string) => run({ until: outermost(id), force: [outermost(id)] }),
  };
}
