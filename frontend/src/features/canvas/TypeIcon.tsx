import type { NodeType } from "@/api/types";
import { NamedIcon } from "@/ui/NamedIcon";
import "./typeIcon.css";

/** A node type's icon, on its category's colour. */
export function TypeIcon({ type, size = 24 }: { type?: Pick<NodeType, "icon" | "category">; size?: number }) {
  return (
    <span className="type-icon" data-category={type?.category} style={{ width: size, height: size }}>
      <NamedIcon name={type?.icon ?? ""} size={Math.round(size * 0.66)} />
    </span>
  );
}
