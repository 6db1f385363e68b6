import { t } from "@/i18n";
import { DEFAULT_PORT, typeOf, type Graph, type GraphEdge, type GraphNode, type NodeTypes } from "./document";
import { reach } from "./topology";

/** One end of a wire that is being drawn. */
export interface End {
  node: string;
  side: "out" | "in";
  port?: string | null;
}

export function edgeBetween(a: End, b: Omit<End, "side">): GraphEdge {
  const [source, target] = a.side === "out" ? [a, b] : [b, a];
  return {
    from: source.node,
    to: target.node,
    ...(source.port && source.port !== DEFAULT_PORT && { port: source.port }),
    ...(target.port && target.port !== "in" && { to_port: target.port }),
  };
}

/** Judges the other nodes for a wire that begins at `end`. */
export function wiringFrom(graph: Graph, types: NodeTypes, end: End) {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const closesCycle = reach(graph, [end.node], end.side === "out" ? "upstream" : "downstream");
  const pair = (other: string): GraphNode[] =>
    (end.side === "out" ? [end.node, other] : [other, end.node]).map((id) => nodes.get(id)!);

  return {
    /** Why the wire cannot be made, if it cannot. */
    refusal(other: string): string | undefined {
      const [source, target] = pair(other);
      if (target.type === "start")
        return t("Nothing comes before the start node.", "시작 노드 앞에는 연결할 수 없습니다.");
      if (closesCycle.has(other)) {
        return t(
          "That wire would make a cycle. To repeat steps, put them inside a For each or Repeat node.",
          "연결이 순환하게 됩니다. 되풀이하려면 반복 노드 안에 넣으세요.",
        );
      }
      if ((source.parent ?? null) === (target.parent ?? null)) return undefined;
      return t(
        "A wire cannot cross a loop's border. Wire the loop itself: the nodes inside it see all that comes before it.",
        "연결선은 반복의 경계를 넘을 수 없습니다. 반복 노드 자체에 연결하면 안쪽 노드도 그 데이터를 쓸 수 있습니다.",
      );
    },

    /** False if the target needs a table and the source is known to make none. It may still be wired for its order. */
    fits(other: string): boolean {
      const [source, target] = pair(other).map((node) => typeOf(types, node));
      return !target?.takes || source?.gives === target.takes;
    },
  };
}
