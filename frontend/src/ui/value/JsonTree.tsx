import { Button, UnstyledButton } from "@mantine/core";
import { IconChevronRight } from "@tabler/icons-react";
import { useState } from "react";
import { isNumeric, isRecord, toJson } from "@/api/json";
import { t } from "@/i18n";

const PAGE = 100;

function Entry({ name, value, depth }: { name: string; value: unknown; depth: number }) {
  const size = Array.isArray(value) ? value.length : isRecord(value) ? Object.keys(value).length : 0;
  const [open, setOpen] = useState(depth < 1 && size <= 20);
  if (size === 0) {
    return (
      <li className="tree-leaf">
        <span className="tree-key">{name}</span>
        <span data-kind={isNumeric(value) ? "number" : typeof value}>{toJson(value)}</span>
      </li>
    );
  }
  return (
    <li>
      <UnstyledButton className="tree-branch" aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={12} className="chevron" />
        <span className="tree-key">{name}</span>
        <span className="tree-size">{Array.isArray(value) ? `[${size}]` : `{${size}}`}</span>
      </UnstyledButton>
      {open && <JsonTree value={value as object} depth={depth + 1} />}
    </li>
  );
}

export function JsonTree({ value, depth = 0 }: { value: object; depth?: number }) {
  const [limit, setLimit] = useState(PAGE);
  const entries = Object.entries(value);
  return (
    <ul className="tree">
      {entries.slice(0, limit).map(([name, entry]) => (
        <Entry key={name} name={name} value={entry} depth={entries.length > 20 ? depth + 1 : depth} />
      ))}
      {entries.length > limit && (
        <li>
          <Button variant="subtle" size="compact-xs" onClick={() => setLimit(limit * 3)}>
            {t(`${entries.length - limit} more`, `${entries.length - limit}개 더 보기`)}
          </Button>
        </li>
      )}
    </ul>
  );
}
