import { IconPlayerPlayFilled, IconPlus, IconTrash } from "@tabler/icons-react";
import type { NodeProps } from "@xyflow/react";
import { memo } from "react";
import { useStore } from "zustand";
import { summarise } from "@/graph/summary";
import { t, tx } from "@/i18n";
import { useCanvas, useStage } from "./context";
import { NodeStatus, progressOf } from "./NodeStatus";
import { Ports } from "./Ports";
import type { CardData, CardNode } from "./toFlow";
import { TypeIcon } from "./TypeIcon";

/** Shortcuts for the pointer. The keyboard has its own, so these are no tab stops. */
function QuickActions({ data: { node, title } }: { data: CardData }) {
  const { actions } = useCanvas();
  if (!actions) return null;
  const buttons = [
    { icon: IconPlayerPlayFilled, label: t(`Run ${title}`, `${title} 실행`), act: () => actions.runNode(node.id) },
    { icon: IconTrash, label: t(`Delete ${title}`, `${title} 삭제`), act: () => actions.remove([node.id]) },
  ];
  return (
    <div className="node-actions nodrag" onClick={(event) => event.stopPropagation()}>
      {buttons.map(({ icon: Icon, label, act }) => (
        <button key={label} tabIndex={-1} aria-label={label} title={label} onClick={act}>
          <Icon size={13} />
        </button>
      ))}
    </div>
  );
}

function Card({ data, isLoop, selected }: { data: CardData; isLoop: boolean; selected: boolean }) {
  const { node, type, title } = data;
  const { wiring, actions } = useCanvas();
  const { stage, stale } = useStage(node.id, data.last);
  const faded = useStore(wiring, (state) => state.faded?.has(node.id));
  const fraction = stage?.status === "running" ? progressOf(stage)?.fraction : undefined;
  const summary = summarise(node, type);

  return (
    <div
      className={isLoop ? "node loop" : "node"}
      data-node={node.id}
      data-status={stage?.status}
      data-origin={stage?.origin ?? undefined}
      data-stale={stale || undefined}
      data-problem={data.problem ? true : undefined}
      data-mark={data.mark}
      data-faded={faded || undefined}
    >
      <div className="node-face">
        <div className="node-title">
          <TypeIcon type={type} size={22} />
          <span title={title}>{title}</span>
        </div>
        <div className="node-summary" title={summary}>
          {summary || (node.title && type ? tx(type.title) : node.id)}
        </div>
        {fraction !== undefined && <div className="node-progress" style={{ scale: `${fraction} 1` }} />}
      </div>
      {data.isEmptyLoop && actions && (
        <button
          className="loop-add nodrag"
          onClick={(event) => {
            event.stopPropagation();
            actions.search({ loop: node.id });
          }}
        >
          <IconPlus size={14} />
          {t("Add a step", "단계 추가")}
        </button>
      )}
      <NodeStatus data={data} stage={stage} stale={stale} />
      <Ports data={data} />
      {selected && <QuickActions data={data} />}
    </div>
  );
}

/** Its position is not among what it compares: React Flow moves the wrapper, and the card is not drawn again. */
export const NodeCard = memo(
  ({ data, type, selected }: NodeProps<CardNode>) => <Card data={data} isLoop={type === "loop"} selected={selected} />,
  (a, b) => a.data === b.data && a.type === b.type && a.selected === b.selected,
);
