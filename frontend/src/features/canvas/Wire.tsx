import { BaseEdge, getBezierPath, type EdgeProps } from "@xyflow/react";
import { memo } from "react";
import { DEFAULT_PORT, ERROR_PORT, portOf } from "@/graph/document";
import { CARD, GAP } from "@/graph/geometry";
import { t } from "@/i18n";
import { formatRows } from "@/i18n/format";
import { rowCount, useCanvas, useStage } from "./context";
import type { WireEdge } from "./toFlow";

function WireButton({ x, label, path, onClick }: { x: number; label: string; path: string; onClick(): void }) {
  return (
    <g
      className="wire-button"
      transform={`translate(${x})`}
      onClick={(event) => {
        event.stopPropagation();
        onClick();
      }}
    >
      <title>{label}</title>
      <rect x={-9} y={-9} width={18} height={18} rx={5} />
      <path d={path} />
    </g>
  );
}

const ARCH = 96;

/** A long, level wire would pass behind the nodes between its ends and seem to be theirs, so it arches over them. */
function pathOf(props: EdgeProps<WireEdge>): [path: string, labelX: number, labelY: number, ...unknown[]] {
  const { sourceX, sourceY, targetX, targetY } = props;
  if (targetX - sourceX < CARD.width + 2 * GAP.x - 20 || Math.abs(targetY - sourceY) > CARD.height / 2)
    return getBezierPath(props);
  const controls = `${sourceX + GAP.x},${sourceY - ARCH} ${targetX - GAP.x},${targetY - ARCH}`;
  const path = `M${sourceX},${sourceY} C${controls} ${targetX},${targetY}`;
  return [path, (sourceX + targetX) / 2, (sourceY + targetY) / 2 - ARCH * 0.75];
}

export const Wire = memo((props: EdgeProps<WireEdge>) => {
  const { edge, last, mark } = props.data!;
  const { actions } = useCanvas();
  const { stage, stale } = useStage(edge.from, last);
  const [path, x, y] = pathOf(props);
  const port = portOf(edge);
  const hasLeft = stage?.status === "succeeded" || stage?.status === "failed";
  const ports = stage?.ports?.length ? stage.ports : stage?.status === "succeeded" ? [DEFAULT_PORT] : [];
  const delivered = hasLeft && !stale && ports.includes(port);
  const rows = delivered && (port === DEFAULT_PORT || ports.length === 1) ? rowCount(stage) : undefined;
  // A named in-port has its own label, so the count keeps to the other end.
  const rise = props.sourceY - props.targetY;
  const away = Math.abs(rise) < 30 ? -22 : rise > 0 ? 16 : -8;
  const label = edge.to_port ? { x: props.sourceX - x + 26, y: props.sourceY - y + away } : { y: -6 };

  return (
    <g
      className="wire"
      data-delivered={delivered || undefined}
      data-error={port === ERROR_PORT || undefined}
      data-mark={mark}
    >
      <BaseEdge path={path} />
      <g transform={`translate(${x} ${y})`}>
        {rows !== undefined && (
          <text className="wire-rows" {...label}>
            {formatRows(rows)}
          </text>
        )}
        {actions && (
          <>
            <WireButton
              x={-10}
              label={t("Insert a node", "노드 끼워 넣기")}
              path="M-4 0h8M0-4v8"
              onClick={() => actions.search({ edge })}
            />
            <WireButton
              x={10}
              label={t("Remove the wire", "연결선 삭제")}
              path="M-3-3l6 6M3-3l-6 6"
              onClick={() => actions.remove([props.id])}
            />
          </>
        )}
      </g>
    </g>
  );
});
