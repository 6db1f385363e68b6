import { useReactFlow } from "@xyflow/react";
import { FIT } from "@/features/canvas/useViewControls";
import { edgeId, findNode, isLoop, noteKey, portOf, typeOf, type GraphNode, type Point } from "@/graph/document";
import { CARD, shifted } from "@/graph/geometry";
import { useEditor } from "./store/editor";

/** Keyboard users carry on from the node that they have just made or found. */
export function focusNode(id: string | undefined): void {
  requestAnimationFrame(() => {
    if (id === undefined || document.activeElement?.closest(".dock, [role=dialog]")) return;
    document
      .querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id)}"]`)
      ?.focus({ preventScroll: true });
  });
}

/** Commands that depend on the selection or on what is in view. */
export function useCommands() {
  const editor = useEditor();
  const flow = useReactFlow();
  const state = editor.store.getState;

  function middle(): Point {
    const { x, y, width, height } = document.querySelector(".canvas")!.getBoundingClientRect();
    const point = flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 });
    return shifted(point, { x: -CARD.width / 2, y: -CARD.height / 2 });
  }

  function current(): GraphNode | undefined {
    const { document, selected, inspected } = state();
    return findNode(document, selected.length === 1 ? selected[0] : inspected);
  }

  /** After the selected node or on the selected edge; with nothing selected, at the end of a graph that has just one. */
  function addNode() {
    const { document, types, validation, selected } = state();
    const edge = selected.length === 1 && document.edges.find((each) => edgeId(each) === selected[0]);
    if (edge) return editor.search({ edge });
    const sources = new Set(document.edges.map(({ from }) => from));
    const ends = document.nodes.filter((node) => !node.parent && !sources.has(node.id) && node.type !== "output");
    const node = current() ?? (ends.length === 1 ? ends[0] : undefined);
    if (!node) return editor.search({ at: middle() });
    if (isLoop(types, node) && !document.nodes.some(({ parent }) => parent === node.id))
      return editor.search({ loop: node.id });
    const ports = validation.nodes[node.id]?.ports ?? typeOf(types, node)?.ports ?? [];
    const isFree = (port: string) => !document.edges.some((each) => each.from === node.id && portOf(each) === port);
    const port = ports.includes("out") ? "out" : (ports.find(isFree) ?? ports[0]);
    editor.search({ end: { node: node.id, side: "out", port } });
  }

  const fit = () => void flow.fitView({ ...FIT, duration: 160 });

  return {
    middle,
    current,
    addNode,
    fit,
    addNote: () => editor.addNote(middle()),
    tidy() {
      editor.layOut();
      requestAnimationFrame(fit);
    },
    selectAll() {
      const { nodes, notes } = state().document;
      editor.store.setState({ selected: [...nodes.map(({ id }) => id), ...notes.map(noteKey)] });
    },
  };
}
