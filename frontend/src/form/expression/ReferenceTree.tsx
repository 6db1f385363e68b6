import { Button, Text, UnstyledButton } from "@mantine/core";
import { IconChevronRight, IconPlayerPlay } from "@tabler/icons-react";
import { useState } from "react";
import { isTable } from "@/api/types";
import { t } from "@/i18n";
import { NamedIcon } from "@/ui/NamedIcon";
import { useNodeScope, type Source } from "../scope";
import { dataOf, DRAGGED, written, type Datum, type Picked } from "./data";

interface Picking {
  onPick(picked: Picked): void;
}

function Row({ datum, onPick, opened = false }: Picking & { datum: Datum; opened?: boolean }) {
  const [chosen, setOpen] = useState<boolean>();
  const children = datum.children();
  const open = chosen ?? opened;
  const { expression, column, table, label } = datum;
  return (
    <li>
      <div className="datum">
        {children.length > 0 && (
          <UnstyledButton
            className="datum-fold"
            aria-label={t(`Inside ${label}`, `${label} 펼치기`)}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <IconChevronRight size={12} className="chevron" />
          </UnstyledButton>
        )}
        <UnstyledButton
          className="datum-pick"
          title={expression}
          draggable
          onDragStart={({ dataTransfer }) => {
            dataTransfer.setData(DRAGGED, JSON.stringify({ expression, column, table }));
            dataTransfer.setData("text/plain", written(datum, "text"));
          }}
          onClick={() => onPick(datum)}
        >
          <span className="datum-name">{label}</span>
          <span className="datum-hint">{datum.hint}</span>
        </UnstyledButton>
      </div>
      {open && children.length > 0 && (
        <ul>
          {children.map((child) => (
            <Row key={child.expression} datum={child} onPick={onPick} />
          ))}
        </ul>
      )}
    </li>
  );
}

function SourceRows({ source, opened, onPick }: Picking & { source: Source; opened: boolean }) {
  const [open, setOpen] = useState(opened);
  return (
    <li>
      <UnstyledButton className="source-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={12} className="chevron" />
        <NamedIcon name={source.icon} size={14} />
        <span className="datum-name">{source.title}</span>
        <span className="datum-hint">{source.stale ? t("out of date", "이전 결과") : source.id}</span>
      </UnstyledButton>
      {open && (
        <ul>
          {dataOf(source).map((datum) => (
            <Row
              key={datum.expression}
              datum={datum}
              onPick={onPick}
              opened={isTable(datum.value) || datum.label === "item"}
            />
          ))}
        </ul>
      )}
    </li>
  );
}

export function RunUpstream({ label }: { label: string }) {
  const scope = useNodeScope()!;
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      my={4}
      loading={scope.upstreamIsRunning}
      leftSection={<IconPlayerPlay size={12} />}
      onClick={scope.runUpstream}
    >
      {label}
    </Button>
  );
}

/** All that the inspected node can refer to, to click or to drag. */
export function ReferenceTree({ onPick }: Picking) {
  const sources = useNodeScope()?.sources.filter(({ fields }) => fields.length) ?? [];
  if (!sources.length) {
    return (
      <Text size="xs" c="dimmed" p={8}>
        {t(
          "Data from the nodes wired in before this one shows here.",
          "이 노드 앞에 연결한 노드의 데이터가 여기에 나옵니다.",
        )}
      </Text>
    );
  }
  return (
    <>
      <ul className="references">
        {sources.map((source, index) => (
          <SourceRows key={source.id} source={source} opened={index < 3} onPick={onPick} />
        ))}
      </ul>
      {(!sources[0].outputs || sources[0].stale) && <RunUpstream label={t("Run earlier nodes", "앞 노드 실행")} />}
    </>
  );
}
