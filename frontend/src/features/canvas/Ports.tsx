import { IconPlus } from "@tabler/icons-react";
import { Handle, Position } from "@xyflow/react";
import { Fragment } from "react";
import { ERROR_PORT, portTitle } from "@/graph/document";
import { t } from "@/i18n";
import { useCanvas } from "./context";
import { portOffset, type CardData } from "./toFlow";

export function Ports({ data }: { data: CardData }) {
  const { node, type, title, inPorts, outPorts, wiredPorts } = data;
  const { actions } = useCanvas();
  const addAfter = (port: string) => (event: React.MouseEvent) => {
    event.stopPropagation();
    actions?.search({ end: { node: node.id, side: "out", port } });
  };

  return (
    <>
      {inPorts.map((port, index) => {
        const style = { top: portOffset(index, inPorts.length) };
        return (
          <Fragment key={port}>
            <Handle id={port} type="target" position={Position.Left} style={style} isConnectable={!!actions} />
            {port !== "in" && (
              <span className="port-label" data-side="in" style={style}>
                {portTitle(type, port)}
              </span>
            )}
          </Fragment>
        );
      })}
      {outPorts.map((port, index) => {
        const style = { top: portOffset(index, outPorts.length) };
        const name = outPorts.length > 1 ? portTitle(type, port) : "";
        const after = name ? `${title}: ${name}` : title;
        const isLoose = actions && !wiredPorts.includes(port) && node.type !== "output";
        return (
          <Fragment key={port}>
            <Handle
              id={port}
              type="source"
              position={Position.Right}
              style={style}
              isConnectable={!!actions}
              onClick={addAfter(port)}
            />
            {isLoose && (
              <button
                className="port-add nodrag"
                style={style}
                aria-label={t(`Add a node after ${after}`, `${after} 다음에 노드 추가`)}
                onClick={addAfter(port)}
              >
                <IconPlus size={12} stroke={2.4} />
                {name && <span>{name}</span>}
              </button>
            )}
            {name && !isLoose && (
              <span className="port-label" data-side="out" style={style}>
                {name}
              </span>
            )}
          </Fragment>
        );
      })}
      <Handle
        id={ERROR_PORT}
        type="source"
        position={Position.Bottom}
        className="error-port"
        title={t("On error: wire it to handle this node's failure", "오류 시: 이 노드가 실패하면 이쪽으로 이어집니다")}
        data-wired={wiredPorts.includes(ERROR_PORT) || undefined}
        isConnectable={!!actions}
        onClick={addAfter(ERROR_PORT)}
      />
    </>
  );
}
