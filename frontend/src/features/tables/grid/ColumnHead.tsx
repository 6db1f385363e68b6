import { Button, Group, NativeSelect, Popover, Stack, Text, TextInput } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconFilter } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import type { Column, Schemas, TableHandle } from "@/api/types";
import { t } from "@/i18n";
import { groupDigits } from "@/i18n/format";
import { ErrorAlert } from "@/ui/states";
import { isNumberType, typeName } from "../columnTypes";
import { tablePath } from "./usePage";
import { cellWriter, sortedBy, type Condition, type View } from "./view";

interface Props {
  table: TableHandle;
  column: Column;
  view: View;
  onView(view: View): void;
}

function operators(): Record<string, string> {
  return {
    contains: t("contains", "포함"),
    "=": "=",
    "!=": "≠",
    ">": ">",
    ">=": "≥",
    "<": "<",
    "<=": "≤",
    empty: t("is empty", "비어 있음"),
    not_empty: t("is not empty", "비어 있지 않음"),
  };
}

export function conditionText({ column, operator, value }: Condition): string {
  return `${column} ${operators()[operator]} ${value}`;
}

function Profile({ table, column }: Pick<Props, "table" | "column">) {
  const profiles = useQuery({
    queryKey: ["table", table.id, "profile"],
    queryFn: () => api.get<Schemas["ColumnProfile"][]>(tablePath(table, "profile")),
    staleTime: Infinity,
  });
  const profile = profiles.data?.find(({ name }) => name === column.name);
  const write = cellWriter(column, table.rows);
  const facts = [
    [t("Type", "형식"), typeName(column.type)],
    [t("Empty", "빈 값"), profile ? groupDigits(profile.nulls) : "…"],
    [t("Smallest", "최솟값"), profile ? write(profile.min) : "…"],
    [t("Largest", "최댓값"), profile ? write(profile.max) : "…"],
  ];
  return (
    <div>
      <ErrorAlert error={profiles.error} />
      {facts.map(([name, value]) => (
        <Group key={name} justify="space-between" wrap="nowrap">
          <Text size="xs" c="dimmed" flex="none">
            {name}
          </Text>
          <Text size="xs" truncate>
            {value}
          </Text>
        </Group>
      ))}
    </div>
  );
}

function FilterForm({ column, onAdd }: { column: Column; onAdd(condition: Condition): void }) {
  const [operator, setOperator] = useState(column.type === "text" ? "contains" : "=");
  const [value, setValue] = useState("");
  const takesValue = !operator.includes("empty");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onAdd({ column: column.name, operator, value: takesValue ? value : "" });
      }}
    >
      <Stack gap={6}>
        <Group gap={6} wrap="nowrap" grow>
          <NativeSelect
            size="xs"
            aria-label={t("Condition", "조건")}
            data={Object.entries(operators()).map(([key, label]) => ({ value: key, label }))}
            value={operator}
            onChange={(event) => setOperator(event.currentTarget.value)}
          />
          {takesValue && (
            <TextInput
              size="xs"
              data-autofocus
              aria-label={t("Value", "값")}
              value={value}
              onChange={(event) => setValue(event.currentTarget.value)}
            />
          )}
        </Group>
        <Button size="xs" type="submit">
          {t("Filter", "필터 적용")}
        </Button>
      </Stack>
    </form>
  );
}

export function ColumnHead({ table, column, view, onView }: Props) {
  const [opened, setOpened] = useState(false);
  const sort = view.sort.find((key) => key.column === column.name);
  const Arrow = sort?.descending ? IconArrowDown : IconArrowUp;
  const add = (condition: Condition) => {
    setOpened(false);
    onView({ ...view, where: [...view.where, condition] });
  };
  return (
    <th
      scope="col"
      data-numeric={isNumberType(column.type) || undefined}
      aria-sort={sort && (sort.descending ? "descending" : "ascending")}
    >
      <button
        type="button"
        className="grid-name"
        title={column.name}
        onClick={() => onView(sortedBy(view, column.name))}
      >
        <span>{column.name}</span>
        {sort && <Arrow size={12} />}
      </button>
      <Popover opened={opened} onChange={setOpened} width={250} shadow="md" trapFocus returnFocus>
        <Popover.Target>
          <button
            type="button"
            className="grid-type"
            aria-label={t(`Details and filter of ${column.name}`, `${column.name} 열의 정보와 필터`)}
            onClick={() => setOpened(!opened)}
          >
            {typeName(column.type)}
            <IconFilter size={11} />
          </button>
        </Popover.Target>
        <Popover.Dropdown p="sm">
          <Stack gap="xs">
            <Profile table={table} column={column} />
            <FilterForm column={column} onAdd={add} />
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </th>
  );
}
