import { Position, type Edge, type Node, type NodeHandle } from "@xyflow/react";
import { shallow } from "zustand/shallow";
import { problemText } from "@/api/client";
import type { NodeType, Sample, Validation } from "@/api/types";
import type { Mark } from "@/graph/compare";
import {
  edgeId,
  ERROR_PORT,
  isLoop,
  nodeTitle,
  noteKey,
  portOf,
  typeOf,
  type GraphEdge,
  type GraphNode,
  type NodeTypes,
  type Note,
  type Size,
  type WorkflowDocument,
} from "@/graph/document";
import { CARD, measure, NOTE } from "@/graph/geometry";
import { groupBy, outsideIn } from "@/graph/topology";
import { t } from "@/i18n";

/** All that a canvas shows, apart from a run's progress. */
export interface Picture {
  document: WorkflowDocument;
  types: NodeTypes;
  selected: readonly string[];
  validation?: Validation;
  samples?: Record<string, Sample | undefined>;
  pins?: Record<string, unknown>;
  marks?: Record<string, Mark | undefined>;
}

export type CardData = {
  node: GraphNode;
  type?: NodeType;
  title: string;
  inPorts: string[];
  outPorts: string[];
  wiredPorts: string[];
  isEmptyLoop: boolean;
  problem: string;
  last?: Sample;
  pinned: boolean;
  mark?: Mark;
};
export type CardNode = Node<CardData, "card" | "loop">;
export type NoteNode = Node<{ note: Note }, "note">;
export type WireEdge = Edge<{ edge: GraphEdge; last?: Sample; mark?: Mark }, "wire">;

const PORT_PITCH = 22;
const HANDLE = 10;

/** From the node's top. A loop's ports are level with a card's, so that a row of nodes is wired straight. */
export function portOffset(index: number, count: number): number {
  return Math.max(CARD.height / 2 - ((count - 1) * PORT_PITCH) / 2, 18) + index * PORT_PITCH;
}

/** Stated rather than measured, which saves a pass over the page when a large graph opens. */
function handlesOf({ inPorts, outPorts }: CardData, { width, height }: Size): NodeHandle[] {
  const at = (id: string, type: NodeHandle["type"], position: Position, x: number, y: number): NodeHandle => {
    return { id, type, position, x: x - HANDLE / 2, y: y - HANDLE / 2, width: HANDLE, height: HANDLE };
  };
  return [
    ...inPorts.map((id, index) => at(id, "target", Position.Left, 0, portOffset(index, inPorts.length))),
    ...outPorts.map((id, index) => at(id, "source", Position.Right, width, portOffset(index, outPorts.length))),
    at(ERROR_PORT, "source", Position.Bottom, width - 18, height),
  ];
}

/** Makes React Flow's nodes and edges, giving back the same object for each that has not changed. */
export function flowBuilder() {
  let earlier = new Map<string, unknown>();

  return ({ document, types, validation, samples, pins, marks, ...picture }: Picture) => {
    const current = new Map<string, unknown>();
    function kept<T>(key: string, value: T): T {
      const same = earlier.has(key) && shallow(earlier.get(key), value) ? (earlier.get(key) as T) : value;
      current.set(key, same);
      return same;
    }
    function made<T>(key: string, from: unknown[], make: () => T): T {
      const unchanged = kept(`from ${key}`, from) !== from;
      return kept(key, unchanged ? (earlier.get(key) as T) : make());
    }

    const selected = new Set(picture.selected);
    const boxes = measure(document, types);
    const outgoing = groupBy(document.edges, (edge) => edge.from);
    const incoming = groupBy(document.edges, (edge) => edge.to);
    const problems = groupBy(validation?.problems ?? [], (problem) => problem.node);
    const containers = new Set(document.nodes.map((node) => node.parent));
    const titles = new Map(document.nodes.map((node) => [node.id, nodeTitle(types, node)]));
    const firstIn = new Map<string, string>();

    const cards = outsideIn(document.nodes).map((node) => {
      const { id } = node;
      const type = typeOf(types, node);
      const loop = containers.has(id) || isLoop(types, node);
      const wired = outgoing.get(id)?.map(portOf) ?? [];
      const declared = validation?.nodes[id]?.ports ?? type?.ports ?? [];
      const named = incoming.get(id)?.flatMap((edge) => edge.to_port ?? []) ?? [];
      const takesNothing = node.type === "start" && !incoming.has(id);
      const inPorts = takesNothing ? [] : [...new Set([...(type?.in_ports.length ? type.in_ports : ["in"]), ...named])];
      const outPorts = [...new Set([...declared, ...wired])].filter((port) => port !== ERROR_PORT);
      firstIn.set(id, inPorts[0]);
      const data = kept<CardData>(`data ${id}`, {
        node,
        type,
        title: titles.get(id)!,
        inPorts: kept(`in ${id}`, inPorts),
        outPorts: kept(`out ${id}`, outPorts),
        wiredPorts: kept(`wired ${id}`, wired),
        isEmptyLoop: loop && !containers.has(id),
        problem: problems.get(id)?.map(problemText).join(" ") ?? "",
        last: samples?.[id],
        pinned: pins !== undefined && Object.hasOwn(pins, id),
        mark: marks?.[id],
      });
      const ports = Math.max(inPorts.length, outPorts.length);
      const { width, height: least } = boxes.get(id)!;
      const size = { width, height: Math.max(least, portOffset(ports - 1, ports) + 18) };
      return made<CardNode>(`node ${id}`, [data, size.width, size.height, selected.has(id)], () => ({
        id,
        type: loop ? "loop" : "card",
        data,
        position: node.position,
        parentId: node.parent ?? undefined,
        ...size,
        measured: size,
        handles: handlesOf(data, size),
        selected: selected.has(id),
        ariaLabel: data.title,
      }));
    });

    const notes = document.notes.map((note) => {
      const id = noteKey(note);
      const size = note.size ?? NOTE;
      return made<NoteNode>(id, [note, selected.has(id)], () => ({
        id,
        type: "note",
        data: { note },
        position: note.position,
        ...size,
        measured: size,
        zIndex: -1,
        selected: selected.has(id),
        ariaLabel: t("Note", "메모"),
      }));
    });

    const parents = new Map(document.nodes.map((node) => [node.id, node.parent]));
    const drawn = document.edges.filter((edge) => parents.get(edge.to) !== edge.from);
    const edges = drawn.map((edge) => {
      const id = edgeId(edge);
      const [from, to] = [titles.get(edge.from), titles.get(edge.to)];
      const data = kept(`data ${id}`, { edge, last: samples?.[edge.from], mark: marks?.[id] });
      return made<WireEdge>(`edge ${id}`, [data, selected.has(id), from, to], () => ({
        id,
        type: "wire",
        data,
        source: edge.from,
        target: edge.to,
        sourceHandle: portOf(edge),
        targetHandle: edge.to_port ?? firstIn.get(edge.to),
        selected: selected.has(id),
        ariaLabel: t(`Wire from ${from} to ${to}`, `${from}에서 ${to}(으)로 가는 연결선`),
      }));
    });

    const flow = { nodes: kept<(CardNode | NoteNode)[]>("nodes", [...notes, ...cards]), edges: kept("edges", edges) };
    earlier = current;
    return flow;
  };
}
