import { api } from "@/api/client";
import type { Sample, Step } from "@/api/types";
import type { EditorStore } from "./state";

const isSameStep = (a: Sample | undefined, b: Sample) => a?.run === b.run && a.step.number === b.step.number;
const lacksOutputs = ({ step }: Sample) => step.outputs == null && Boolean(step.ports?.length);

/** The server leaves long outputs out of a sample. */
export async function wholeStep(sample: Sample): Promise<Step> {
  return lacksOutputs(sample) ? api.get<Step>(`/runs/${sample.run}/steps/${sample.step.number}`) : sample.step;
}

/** Keeps each node's latest result, and returns the function that asks again. */
export function sampling(store: EditorStore, path: string) {
  const asked = new WeakSet<Step>();
  let requests = 0;

  /** Only a node's form needs long outputs, so they are fetched when one is open, and once. */
  function complete() {
    const { inspected, samples } = store.getState();
    for (const [id, sample] of Object.entries(inspected ? samples : {})) {
      if (!sample || !lacksOutputs(sample) || asked.has(sample.step)) continue;
      asked.add(sample.step);
      const keep = (step: Step) => {
        asked.add(step);
        store.setState(({ samples }) =>
          isSameStep(samples[id], sample) ? { samples: { ...samples, [id]: { ...samples[id]!, step } } } : {},
        );
      };
      wholeStep(sample).then(keep, () => asked.delete(sample.step));
    }
  }

  store.subscribe((now, before) => {
    if (now.inspected !== before.inspected || now.samples !== before.samples) complete();
  });

  return async function refreshSamples() {
    const request = ++requests;
    // Without them the pickers are only less helpful, and the next save or run asks again.
    const samples = await api.get<Record<string, Sample>>(`${path}/samples`).catch(() => undefined);
    if (!samples || request !== requests) return;
    for (const [id, sample] of Object.entries(samples)) {
      const known = store.getState().samples[id];
      if (known && isSameStep(known, sample))
        samples[id] = known.stale === sample.stale ? known : { ...known, stale: sample.stale };
    }
    store.setState({ samples });
  };
}
