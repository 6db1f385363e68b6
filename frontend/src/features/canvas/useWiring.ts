import { useReactFlow, type OnConnectEnd, type OnConnectStart } from "@xyflow/react";
import { findNode, portOf, typeOf } from "@/graph/document";
import { CARD, shifted } from "@/graph/geometry";
import { edgeBetween, wiringFrom, type End } from "@/graph/wiring";
import { notifyError } from "@/ui/notify";
import { useLatest } from "@/ui/useLatest";
import type { CanvasState } from "./context";
import type { Picture } from "./toFlow";

/** Drawing a wire: it may end on a port, anywhere on a node, or on the empty canvas, which opens node search. */
export function useWiring({ document: graph, types }: Picture, { wiring, actions }: CanvasState) {
  const flow = useReactFlow();

  const start: OnConnectStart = (_, { nodeId, handleType }) => {
    const rules = wiringFrom(graph, types, { node: nodeId!, side: handleType === "source" ? "out" : "in" });
    const unfit = graph.nodes.filter(({ id }) => id !== nodeId && (rules.refusal(id) || !rules.fits(id)));
    wiring.setState({ faded: new Set(unfit.map(({ id }) => id)) });
  };

  /** The port to use when a wire is dropped on a node's face: the first that is free. */
  function freePort(id: string, side: End["side"]): string | undefined {
    const type = typeOf(types, findNode(graph, id)!);
    const ports = (side === "out" ? type?.in_ports : type?.ports) ?? [];
    const isUsed = (port: string) =>
      graph.edges.some((e) =>
        side === "out" ? e.to === id && e.to_port === port : e.from === id && portOf(e) === port,
      );
    return ports.find((port) => !isUsed(port)) ?? ports[0];
  }

  const finish: OnConnectEnd = (event, { fromHandle, toHandle }) => {
    wiring.setState({ faded: undefined });
    if (!fromHandle || !actions) return;
    const end: End = {
      node: fromHandle.nodeId,
      side: fromHandle.type === "source" ? "out" : "in",
      port: fromHandle.id,
    };
    const { clientX: x, clientY: y } = "changedTouches" in event ? event.changedTouches[0] : event;
    const under = document.elementFromPoint(x, y);
    const handle = toHandle && toHandle.type !== fromHandle.type ? toHandle : undefined;
    const other = handle?.nodeId ?? under?.closest(".node-face")?.closest<HTMLElement>("[data-node]")?.dataset.node;
    if (other === end.node || (!other && toHandle)) return;
    if (other) {
      const refusal = wiringFrom(graph, types, end).refusal(other);
      if (refusal) notifyError(refusal);
      else actions.connect(edgeBetween(end, { node: other, port: handle?.id ?? freePort(other, end.side) }));
    } else if (under?.closest(".react-flow")) {
      const corner = { x: end.side === "out" ? 0 : -CARD.width, y: -CARD.height / 2 };
      actions.search({ end, at: shifted(flow.screenToFlowPosition({ x, y }), corner) });
    }
  };

  return { onConnectStart: useLatest(start), onConnectEnd: useLatest(finish) };
}
