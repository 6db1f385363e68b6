import "@xyflow/react/dist/base.css";
import "./canvas.css";
import { ActionIcon, Tooltip } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { IconFocusCentered, IconMap, IconMinus, IconPlus } from "@tabler/icons-react";
import { Background, MiniMap, Panel, ReactFlow, SelectionMode, useReactFlow } from "@xyflow/react";
import type { EdgeChange, NodeChange } from "@xyflow/react";
import { useMemo, useRef, useState, type ReactNode } from "react";
import { createStore } from "zustand";
import type { Point } from "@/graph/document";
import { t } from "@/i18n";
import { useLatest } from "@/ui/useLatest";
import { CanvasContext, type CanvasActions, type CanvasState } from "./context";
import type { LiveStore } from "./liveRun";
import { NodeCard } from "./NodeCard";
import { NoteCard } from "./NoteCard";
import { flowBuilder, type CardNode, type NoteNode, type Picture } from "./toFlow";
import { FIT, useKeepInView, useReveal } from "./useViewControls";
import { useWiring } from "./useWiring";
import { Wire } from "./Wire";

const nodeTypes = { card: NodeCard, loop: NodeCard, note: NoteCard };
const edgeTypes = { wire: Wire };
const MULTI_SELECT = ["Shift", "Meta", "Control"];
const PLAIN = { hideAttribution: true };

interface Props {
  picture: Picture;
  live: LiveStore;
  /** Without them, the canvas is read-only. */
  actions?: CanvasActions;
  onSelect(change: (selected: readonly string[]) => string[]): void;
  /** A node was clicked, or null for the empty canvas. */
  onOpen(id: string | null): void;
  reveal?: { id: string };
  /** More buttons, beside those for zooming. */
  tools?: ReactNode;
}

export function Tool({
  label,
  icon: Icon,
  ...rest
}: {
  label: string;
  icon: typeof IconMap;
  onClick(): void;
  disabled?: boolean;
}) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...rest}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

/** Needs a `ReactFlowProvider` around it. */
export function Canvas({ picture, live, actions, onSelect, onOpen, reveal, tools }: Props) {
  const flow = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const [build] = useState(flowBuilder);
  const [wiring] = useState<CanvasState["wiring"]>(() => createStore(() => ({})));
  const [mapChoice, setMapChoice] = useLocalStorage<boolean | null>({ key: "xgen-minimap", defaultValue: null });
  const showsMap = mapChoice ?? picture.document.nodes.length > 12;
  const context = useMemo(() => ({ live, wiring, actions }), [live, wiring, actions]);
  const { nodes, edges } = useMemo(() => build(picture), [build, picture]);
  // A drag stays here until it ends, so that the draft and all that shows it change once.
  const [gesture, setGesture] = useState<Record<string, Partial<NoteNode>>>();
  const shown = useMemo(
    () =>
      gesture
        ? nodes.map((node) => (gesture[node.id] ? ({ ...node, ...gesture[node.id] } as typeof node) : node))
        : nodes,
    [nodes, gesture],
  );
  useReveal(frame, picture, reveal);
  useKeepInView(frame);

  const onChanges = useLatest((changeset: Iterable<NodeChange<CardNode | NoteNode> | EdgeChange>) => {
    const changes = [...changeset];
    const picked = changes.filter((change) => change.type === "select");
    if (picked.length) {
      const ids = new Set(picked.map(({ id }) => id));
      onSelect((old) => [...old.filter((id) => !ids.has(id)), ...picked.filter((c) => c.selected).map(({ id }) => id)]);
    }
    const going: Record<string, Partial<NoteNode>> = {};
    const dropped = new Map<string, Point>();
    let resized = false;
    for (const change of changes) {
      if (change.type === "dimensions" && change.resizing)
        going[change.id] = { ...going[change.id], ...change.dimensions };
      if (change.type === "dimensions" && change.resizing === false) resized = true;
      if (change.type !== "position" || !change.position) continue;
      const { x, y } = change.position;
      if (change.dragging === false) dropped.set(change.id, { x: Math.round(x), y: Math.round(y) });
      else going[change.id] = { ...going[change.id], position: { x, y }, dragging: change.dragging };
    }
    if (dropped.size) actions?.move(dropped);
    if (dropped.size || resized) setGesture(undefined);
    else if (Object.keys(going).length) setGesture(going);
  });

  const onNodeClick = useLatest((event: React.MouseEvent, node: { id: string; type?: string }) => {
    if (node.type !== "note" && !event.shiftKey && !event.metaKey && !event.ctrlKey) onOpen(node.id);
  });
  const onPaneClick = useLatest(() => onOpen(null));
  const wiringHandlers = useWiring(picture, context);
  const pointAt = (event: React.MouseEvent) => flow.screenToFlowPosition({ x: event.clientX, y: event.clientY });
  const ariaLabels = useMemo(() => {
    const help = t(
      "Enter opens it. Arrow keys move it. Press ? for all keys.",
      "Enter로 열고 화살표로 옮깁니다. ?를 누르면 단축키가 나옵니다.",
    );
    return { "node.a11yDescription.default": help, "node.a11yDescription.keyboardDisabled": help };
  }, []);

  return (
    <div
      ref={frame}
      className="canvas"
      data-editable={actions ? true : undefined}
      onKeyDown={(event) => {
        const { dataset, classList } = event.target as HTMLElement;
        const isCard = classList.contains("react-flow__node") && !classList.contains("react-flow__node-note");
        if (event.key === "Enter" && isCard && !event.ctrlKey && !event.metaKey && !event.shiftKey) onOpen(dataset.id!);
      }}
      onDoubleClick={(event) => {
        if ((event.target as Element).classList.contains("react-flow__pane")) actions?.search({ at: pointAt(event) });
      }}
      onDragOver={(event) => actions && event.dataTransfer.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        actions?.dropFiles([...event.dataTransfer.files], pointAt(event));
      }}
    >
      <CanvasContext value={context}>
        <ReactFlow
          aria-label={t("Canvas", "캔버스")}
          nodes={shown}
          edges={edges}
          nodeTypes={nodeTypes}
          edgeTypes={edgeTypes}
          onNodesChange={onChanges}
          onEdgesChange={onChanges}
          onNodeClick={onNodeClick}
          onPaneClick={onPaneClick}
          {...wiringHandlers}
          nodesDraggable={!!actions}
          nodesConnectable={!!actions}
          edgesFocusable={!!actions}
          connectOnClick={false}
          connectionRadius={24}
          connectionDragThreshold={4}
          nodeDragThreshold={3}
          deleteKeyCode={null}
          multiSelectionKeyCode={MULTI_SELECT}
          selectionMode={SelectionMode.Partial}
          elevateNodesOnSelect={false}
          zoomOnDoubleClick={false}
          panOnScroll
          minZoom={0.1}
          fitView
          fitViewOptions={FIT}
          ariaLabelConfig={ariaLabels}
          proOptions={PLAIN}
        >
          <Background gap={20} size={1.4} />
          {showsMap && <MiniMap pannable zoomable style={MAP_SIZE} ariaLabel={t("Minimap", "미니맵")} />}
          <Panel position="bottom-left" className="canvas-tools">
            <Tool label={t("Zoom out", "축소")} icon={IconMinus} onClick={() => flow.zoomOut({ duration: 120 })} />
            <Tool label={t("Zoom in", "확대")} icon={IconPlus} onClick={() => flow.zoomIn({ duration: 120 })} />
            <Tool
              label={t("Fit to view", "화면에 맞추기")}
              icon={IconFocusCentered}
              onClick={() => flow.fitView(FIT)}
            />
            <Tool
              label={t("Show or hide the minimap", "미니맵 켜기/끄기")}
              icon={IconMap}
              onClick={() => setMapChoice(!showsMap)}
            />
            {tools}
          </Panel>
        </ReactFlow>
      </CanvasContext>
    </div>
  );
}

const MAP_SIZE = { width: 150, height: 92 };
