import { Button, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import { useEffect, useRef } from "react";
import { asText, isRecord, toJson } from "@/api/json";
import type { TableHandle } from "@/api/types";
import { t } from "@/i18n";
import type { NodePanelProps } from "@/plugins";
import { useLatest } from "@/ui/useLatest";
import { typeChoices, typeName } from "../columnTypes";
import { Notes, type Reading } from "./ReadingView";

const ENCODINGS = ["utf-8", "cp949", "utf-16", "cp1252", "cp1250", "cp932", "gb18030"];
const MOST_COLUMNS = 200;

type Choice = string | { value: string; label: string };

const counts = (most: number) => Array.from({ length: most + 1 }, (_, count) => String(count));

function TopRows({ reading }: { reading: Reading }) {
  const skip = reading.skip_rows ?? 0;
  const part = (index: number) =>
    index < skip ? "skipped" : index < skip + (reading.header_rows ?? 0) ? "header" : "data";
  if (!reading.top_rows.length) return null;
  return (
    <div
      className="grid-cells top-rows"
      tabIndex={0}
      role="group"
      aria-label={t("The top of the file", "파일의 윗부분")}
    >
      <table>
        <tbody>
          {reading.top_rows.map((row, index) => (
            <tr key={index} data-part={part(index)}>
              <td className="grid-number">{index + 1}</td>
              {row.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** What the reader understood of the file. Changing any of it reads the file again. */
export default function ReadPanel({ node, sample, setParams, run }: NodePanelProps) {
  const params = node.params ?? {};
  const { reading, table } = (sample?.step.outputs ?? {}) as { reading?: Reading; table?: TableHandle };
  const types = isRecord(params.types) ? params.types : {};

  // Only with an upload: a file from another node could take its outside effects to fetch again.
  const isUpload = Boolean(params.file) && !asText(params.file).includes("{{");
  const settings = toJson([node.id, params]);
  const read = useRef({ settings, asked: false });
  const rerun = useLatest(run);
  useEffect(() => {
    if (read.current.settings === settings) return;
    const again = read.current.asked || isUpload;
    read.current = { settings, asked: false };
    const timer = again ? setTimeout(rerun, 300) : undefined;
    return () => clearTimeout(timer);
  }, [settings, isUpload, rerun]);
  const change = (changes: Record<string, unknown>) => {
    read.current.asked = true;
    setParams(changes);
  };

  const setting = (
    name: string,
    label: string,
    found: unknown,
    choices: Choice[],
    parse: (text: string) => unknown = String,
  ) => {
    const given = asText(params[name]);
    const known = choices.map((choice) => (typeof choice === "string" ? { value: choice, label: choice } : choice));
    const foundName = known.find(({ value }) => value === asText(found))?.label ?? asText(found);
    const automatic = { value: "", label: t("Automatic", "자동") + (foundName && !given ? `: ${foundName}` : "") };
    const other = given && !known.some(({ value }) => value === given) ? [given] : [];
    return (
      <NativeSelect
        size="xs"
        label={label}
        value={given}
        data={[automatic, ...known, ...other]}
        onChange={({ currentTarget: { value } }) => change({ [name]: value === "" ? undefined : parse(value) })}
      />
    );
  };
  const setType = (name: string, type: string) => {
    const rest = Object.entries(types).filter(([column]) => column !== name);
    change({ types: Object.fromEntries(type ? [...rest, [name, type]] : rest) });
  };

  if (!reading || !table) {
    return params.file ? (
      <Button variant="light" onClick={run}>
        {t("Preview the file", "파일 미리 보기")}
      </Button>
    ) : null;
  }
  const separators = [
    { value: ",", label: t("Comma", "쉼표") },
    { value: ";", label: t("Semicolon", "세미콜론") },
    { value: "tab", label: t("Tab", "탭") },
    "|",
    { value: "none", label: t("None", "없음") },
  ];
  return (
    <Stack gap="xs" role="region" aria-label={t("How the file was read", "파일을 읽은 방법")}>
      <Text size="sm" fw={600}>
        {t("How the file was read", "파일을 읽은 방법")}
      </Text>
      <SimpleGrid cols={2} spacing={6} verticalSpacing={6}>
        {reading.sheets.length > 1 && setting("sheet", t("Sheet", "시트"), reading.sheet, reading.sheets)}
        {reading.encoding && setting("encoding", t("Encoding", "인코딩"), reading.encoding, ENCODINGS)}
        {reading.delimiter && setting("delimiter", t("Separator", "구분 기호"), reading.delimiter, separators)}
        {reading.header_rows !== null && (
          <>
            {setting(
              "skip_rows",
              t("Rows above the header", "머리글 위의 행 수"),
              reading.skip_rows,
              counts(30),
              Number,
            )}
            {setting("header_rows", t("Header rows", "머리글 행 수"), reading.header_rows, counts(12), Number)}
          </>
        )}
      </SimpleGrid>
      <TopRows reading={reading} />
      <Notes notes={reading.notes} />
      <SimpleGrid cols={2} spacing={6} verticalSpacing={6}>
        {table.columns.slice(0, MOST_COLUMNS).map(({ name, type }) => (
          <NativeSelect
            key={name}
            size="xs"
            label={name}
            styles={{ label: { display: "block", overflow: "hidden", textOverflow: "ellipsis", whiteSpace: "nowrap" } }}
            value={asText(types[name])}
            data={[
              { value: "", label: t("Automatic", "자동") + (types[name] ? "" : `: ${typeName(type)}`) },
              ...typeChoices(),
            ]}
            onChange={(event) => setType(name, event.currentTarget.value)}
          />
        ))}
      </SimpleGrid>
    </Stack>
  );
}
