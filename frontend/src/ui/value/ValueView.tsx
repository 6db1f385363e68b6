import { SegmentedControl, Stack, Text } from "@mantine/core";
import { Suspense, useState, type ReactNode } from "react";
import { asText, isNumeric, isRecord, toJson } from "@/api/json";
import { isFile, isTable } from "@/api/types";
import { t } from "@/i18n";
import { contributed } from "@/plugins";
import { Markdown } from "../Markdown";
import { Loading } from "../states";
import { FileView } from "./FileView";
import { JsonTree } from "./JsonTree";
import { RowsView } from "./RowsView";

const LOOKS_LIKE_MARKDOWN = /^(#{1,6} |[-*] |\d+\. |```|\|.+\|$)|\*\*[^*\n]+\*\*/m;
const LONGEST_MARKDOWN = 100_000;

function Either({ views }: { views: [string, ReactNode][] }) {
  const [chosen, setChosen] = useState(views[0][0]);
  return (
    <Stack gap={6}>
      <SegmentedControl
        size="xs"
        w="fit-content"
        data={views.map(([name]) => name)}
        value={chosen}
        onChange={setChosen}
      />
      {(views.find(([name]) => name === chosen) ?? views[0])[1]}
    </Stack>
  );
}

function TextView({ text }: { text: string }) {
  const plain = <div className="plain-text">{text}</div>;
  if (text.length > LONGEST_MARKDOWN || !LOOKS_LIKE_MARKDOWN.test(text)) return plain;
  const formatted = <Markdown>{text}</Markdown>;
  return (
    <Either
      views={[
        [t("Formatted", "서식"), formatted],
        [t("Plain", "원문"), plain],
      ]}
    />
  );
}

function hasOwnView(value: unknown): boolean {
  return isFile(value) || isTable(value) || contributed("viewers").some((viewer) => viewer.matches(value));
}

function ListView({ items }: { items: unknown[] }) {
  const tree = <JsonTree value={items} />;
  if (items.length <= 20 && items.some(hasOwnView)) return <NamedValues values={{ ...items }} />;
  if (!items.every(isRecord)) return tree;
  const columns = [...new Set(items.flatMap((row) => Object.keys(row)))];
  if (columns.length > 100) return tree;
  const rows = <RowsView columns={columns} rows={items} />;
  return (
    <Either
      views={[
        [t("Table", "표"), rows],
        ["JSON", tree],
      ]}
    />
  );
}

/** Any plain data, shown as fits: a plugin's viewer, a grid, a download, an image, Markdown or a tree. */
export function ValueView({ value }: { value: unknown }) {
  const Viewer = contributed("viewers").find((viewer) => viewer.matches(value))?.view;
  if (Viewer) {
    return (
      <Suspense fallback={<Loading />}>
        <Viewer value={value as never} />
      </Suspense>
    );
  }
  if (isTable(value)) return <RowsView columns={value.columns.map((column) => column.name)} rows={value.rows} />;
  if (isFile(value)) return <FileView file={value} />;
  if (typeof value === "string" && value) return <TextView text={value} />;
  if (isNumeric(value) || typeof value === "boolean") return <div className="plain-text">{asText(value)}</div>;
  if (Array.isArray(value) && value.length) return <ListView items={value} />;
  if (isRecord(value) && Object.keys(value).length) {
    return Object.values(value).some(hasOwnView) ? <NamedValues values={value} /> : <JsonTree value={value} />;
  }
  return (
    <Text size="sm" c="dimmed">
      {t("Empty", "비어 있음")} ({toJson(value)})
    </Text>
  );
}

/** The outputs of a step or a run, each under its name. */
export function NamedValues({ values }: { values: object }) {
  return (
    <Stack gap="md">
      {Object.entries(values).map(([name, value]) => (
        <div key={name} data-output={name}>
          <div className="value-name">{name}</div>
          <ValueView value={value} />
        </div>
      ))}
    </Stack>
  );
}
