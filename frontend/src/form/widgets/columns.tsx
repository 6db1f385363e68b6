import { Autocomplete, MultiSelect, Select, TagsInput, Text } from "@mantine/core";
import { asText } from "@/api/json";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { dropTarget } from "../expression/data";
import { RunUpstream } from "../expression/ReferenceTree";
import { useNodeScope } from "../scope";
import { control } from "./simple";

function useColumns({ options }: WidgetProps, chosen: string[]) {
  const scope = useNodeScope();
  const columns = scope?.table(options.from as string | undefined)?.columns;
  const types = new Map(columns?.map(({ name, type }) => [name, type]));
  const gone = chosen.filter((name) => name && !types.has(name));
  return {
    known: columns !== undefined,
    list: {
      data: [...types.keys(), ...gone],
      searchable: true,
      selectFirstOptionOnChange: true,
      nothingFoundMessage: t("No such column", "그런 열이 없습니다"),
      renderOption: ({ option }: { option: { value: string } }) => (
        <>
          <span className="datum-name">{option.value}</span>
          <span className="datum-hint" aria-hidden>
            {types.get(option.value)?.toLowerCase()}
          </span>
        </>
      ),
    },
    note: columns
      ? gone.length > 0 && (
          <Text size="xs" c="var(--warn)" mt={4}>
            {t(`The table has no column “${gone.join("”, “")}”.`, `표에 “${gone.join("”, “")}” 열이 없습니다.`)}
          </Text>
        )
      : Boolean(scope?.sources.length) && <RunUpstream label={t("Load the columns", "열 목록 불러오기")} />,
  };
}

export function ColumnWidget(props: WidgetProps) {
  const value = asText(props.value);
  const { known, list, note } = useColumns(props, [value]);
  const shared = {
    ...control(props),
    placeholder: t("Choose a column", "열 선택"),
    onChange: (name: string | null) => props.onChange(name || undefined),
  };
  return (
    <div {...dropTarget(({ column }) => column !== undefined && props.onChange(column))}>
      {known ? (
        <Select {...shared} {...list} value={value || null} allowDeselect={false} clearable={!props.required} />
      ) : (
        <Autocomplete {...shared} value={value} />
      )}
      {note}
    </div>
  );
}

export function ColumnsWidget(props: WidgetProps) {
  const value = Array.isArray(props.value) ? props.value.map(asText) : [];
  const { known, list, note } = useColumns(props, value);
  const shared = {
    ...control(props),
    value,
    onChange: props.onChange,
    placeholder: value.length ? "" : t("Choose columns", "열 선택"),
  };
  return (
    <div {...dropTarget(({ column }) => column !== undefined && props.onChange([...new Set([...value, column])]))}>
      {known ? <MultiSelect {...shared} {...list} hidePickedOptions /> : <TagsInput {...shared} splitChars={[]} />}
      {note}
    </div>
  );
}
