import { Button, CloseButton, Group, SegmentedControl, Select, Stack } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { isRecord } from "@/api/json";
import { isTable } from "@/api/types";
import { operandFrom, operandText, parseCondition, takesValue, writeCondition } from "@/graph/conditions";
import type { Clause, Condition, Operator } from "@/graph/conditions";
import { parseReference } from "@/graph/references";
import { t, tx, type Text } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { CodeBox } from "../expression/CodeBox";
import { dataOf, dropTarget, flatten, valueAt } from "../expression/data";
import { Preview } from "../expression/Preview";
import { useNodeScope } from "../scope";
import { useDraftText } from "../useDraftText";
import { ExpressionWidget } from "./text";

const OPERATORS: Record<Operator, Text> = {
  "==": ["is", "같음"],
  "!=": ["is not", "같지 않음"],
  ">": ["is more than", "초과"],
  ">=": ["is at least", "이상"],
  "<": ["is less than", "미만"],
  "<=": ["is at most", "이하"],
  contains: ["contains", "포함"],
  lacks: ["does not contain", "포함하지 않음"],
  starts: ["starts with", "시작 글자"],
  empty: ["is empty", "비어 있음"],
  filled: ["is not empty", "비어 있지 않음"],
  yes: ["is true", "참"],
  no: ["is false", "거짓"],
};
const BLANK: Clause = { left: "", operator: "==", right: "" };

function ClauseRow({ id, clause, onChange }: { id: string; clause: Clause; onChange(clause: Clause): void }) {
  const sources = useNodeScope()?.sources ?? [];
  const sampleOf = (left: string) => valueAt(sources, parseReference(left) ?? []);
  const isFlag = (left: string) =>
    typeof sampleOf(left) === "boolean" ||
    sources.some(({ id, flags }) => flags?.some((flag) => left === `${id}.${flag}`));
  const isTextual = ({ left, operator }: Clause) => typeof sampleOf(left) === "string" || operator === "starts";
  const [text, setText] = useDraftText(
    clause.right,
    (right) => onChange({ ...clause, right: (right as string | undefined) ?? "" }),
    (right) => operandText(right as string),
    (typed) => operandFrom(typed, isTextual(clause)),
  );
  function change(changes: Partial<Clause>) {
    const next = { ...clause, ...changes };
    if (changes.left && isFlag(changes.left)) next.operator = "yes";
    onChange({ ...next, right: text && operandFrom(text, isTextual(next)) });
  }

  const groups = sources.map((source) => ({
    group: `${source.title} (${source.id})`,
    items: flatten(dataOf(source))
      .filter(({ expression, value }) => parseReference(expression) && (isTable(value) || !isRecord(value)))
      .map(({ expression }) => expression),
  }));
  const isListed = !clause.left || groups.some(({ items }) => items.includes(clause.left));
  const unique = groups.map(({ group, items }) => ({ group, items: [...new Set(items)] }));

  return (
    <Stack className="form-card" gap={6} flex={1} miw={0}>
      <div {...dropTarget(({ expression }) => parseReference(expression) && change({ left: expression }))}>
        <Select
          id={id}
          aria-label={t("Value to check", "확인할 값")}
          placeholder={t("Choose a value", "값 선택")}
          searchable
          selectFirstOptionOnChange
          limit={200}
          allowDeselect={false}
          nothingFoundMessage={t("Wire in a node that has data", "데이터가 있는 노드를 앞에 연결하세요")}
          data={isListed ? unique : [clause.left, ...unique]}
          value={clause.left || null}
          onChange={(left) => change({ left: left ?? "" })}
        />
      </div>
      <Group gap={6} grow wrap="nowrap" align="flex-start">
        <Select
          aria-label={t("Comparison", "비교 방법")}
          allowDeselect={false}
          data={Object.entries(OPERATORS).map(([value, label]) => ({ value, label: tx(label) }))}
          value={clause.operator}
          onChange={(operator) => change({ operator: operator as Operator })}
        />
        {takesValue(clause.operator) && (
          <CodeBox
            id={`${id}-value`}
            label={t("Compare with", "비교할 값")}
            language="text"
            lines={0}
            expressions
            text={text}
            onChange={setText}
          />
        )}
      </Group>
    </Stack>
  );
}

/** Rows of comparisons, kept as one expression. One that rows cannot show is edited as a formula. */
export default function ConditionWidget(props: WidgetProps) {
  const [built, setBuilt] = useState<Condition>();
  const [wantsFormula, setWantsFormula] = useState(false);
  const parsed = built && writeCondition(built) === props.value ? built : parseCondition(props.value ?? undefined);
  function change(next: Condition) {
    setBuilt(next);
    props.onChange(writeCondition(next));
  }
  const toggle = (
    <Button
      variant="subtle"
      color="gray"
      size="compact-xs"
      disabled={!parsed}
      onClick={() => setWantsFormula(!wantsFormula)}
    >
      {parsed && !wantsFormula ? t("Write a formula", "수식으로 쓰기") : t("Use the builder", "조건 만들기 사용")}
    </Button>
  );

  if (wantsFormula || !parsed) {
    return (
      <Stack gap={4} onFocus={(event) => event.target.isContentEditable && setWantsFormula(true)}>
        <ExpressionWidget {...props} />
        <Group justify="flex-end">{parsed && toggle}</Group>
      </Stack>
    );
  }
  const clauses = parsed.clauses.length ? parsed.clauses : [BLANK];
  return (
    <Stack gap={6}>
      {clauses.length > 1 && (
        <SegmentedControl
          size="xs"
          data={[
            { value: "and", label: t("All must hold", "모두 만족") },
            { value: "or", label: t("One is enough", "하나라도 만족") },
          ]}
          value={parsed.joiner}
          onChange={(joiner) => change({ clauses, joiner: joiner as Condition["joiner"] })}
        />
      )}
      {clauses.map((clause, index) => (
        <div className="form-row" key={index}>
          <ClauseRow
            id={index ? `${props.id}-${index}` : props.id}
            clause={clause}
            onChange={(next) => change({ ...parsed, clauses: clauses.with(index, next) })}
          />
          {clauses.length > 1 && (
            <CloseButton
              size="sm"
              aria-label={t("Remove the condition", "조건 삭제")}
              onClick={() => change({ ...parsed, clauses: clauses.toSpliced(index, 1) })}
            />
          )}
        </div>
      ))}
      <Group justify="space-between">
        <Button
          variant="subtle"
          size="compact-sm"
          leftSection={<IconPlus size={14} />}
          onClick={() => change({ ...parsed, clauses: [...clauses, BLANK] })}
        >
          {t("Add a condition", "조건 추가")}
        </Button>
        {toggle}
      </Group>
      {!props.invalid && <Preview value={props.value} />}
    </Stack>
  );
}
