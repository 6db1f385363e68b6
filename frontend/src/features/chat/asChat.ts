import { addNode } from "@/graph/adding";
import { typeOf, type NodeTypes, type WorkflowDocument } from "@/graph/document";
import { changeParams } from "@/graph/edits";
import { startInputs } from "@/graph/inputs";

const MESSAGE = "message";

function takesMessages(document: WorkflowDocument): boolean {
  return startInputs(document).some(({ name }) => name === MESSAGE);
}

export function isChat(document: WorkflowDocument): boolean {
  return document.settings.chat === true && takesMessages(document);
}

/** A blank workflow also gets a model that answers, so that it can be talked to at once. */
export function asChat(original: WorkflowDocument, types: NodeTypes): WorkflowDocument {
  let document: WorkflowDocument = { ...original, settings: { ...original.settings, chat: true } };

  function add(type: string, after?: string, params?: Record<string, unknown>): string {
    const end = after ? { node: after, side: "out" as const } : undefined;
    const added = addNode(document, types, typeOf(types, { type })!, { end }, params);
    document = added.document;
    return added.id;
  }

  const start = document.nodes.find(({ type }) => type === "start")?.id ?? add("start");
  if (!takesMessages(document)) {
    document = changeParams(document, start, { inputs: [{ name: MESSAGE, type: "text" }, ...startInputs(document)] });
  }
  if (document.nodes.length === 1) {
    const reply = add("llm.prompt", start, { prompt: `{{ ${start}.${MESSAGE} }}`, memory: 10 });
    add("output", reply, { values: { answer: `{{ ${reply}.text }}` } });
  }
  return document;
}
