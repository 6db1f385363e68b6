import { Stack, Text } from "@mantine/core";
import { problemText } from "@/api/client";
import { t } from "@/i18n";
import "../tables.css";

/** How a file was understood: the `reading` output of the read node. */
export interface Reading {
  format: string;
  sheet: string | null;
  sheets: string[];
  encoding: string | null;
  delimiter: string | null;
  skip_rows: number | null;
  header_rows: number | null;
  top_rows: string[][];
  notes: { message: string; message_ko: string }[];
}

export function Notes({ notes }: Pick<Reading, "notes">) {
  if (!notes.length) return null;
  return (
    <ul className="reading-notes">
      {notes.map((note) => (
        <li key={note.message}>{problemText(note)}</li>
      ))}
    </ul>
  );
}

export default function ReadingView({ value }: { value: Reading }) {
  const header = value.header_rows !== null && t(`header rows: ${value.header_rows}`, `머리글 ${value.header_rows}행`);
  const facts = [value.format.toUpperCase(), value.encoding?.toUpperCase(), value.sheet, header];
  return (
    <Stack gap={6}>
      <Text size="xs">{facts.filter(Boolean).join(" · ")}</Text>
      <Notes notes={value.notes} />
    </Stack>
  );
}
