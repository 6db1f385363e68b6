import { ActionIcon, Table, TextInput, VisuallyHidden } from "@mantine/core";
import { IconX } from "@tabler/icons-react";
import { useId, type ClipboardEvent } from "react";
import type { Schemas } from "@/api/types";
import { t, tx } from "@/i18n";
import { MODES, type Question } from "./collections";
import { pastedQuestions } from "./questions";

const COLUMNS = [
  ["text", ["Question", "질문"]],
  ["document", ["Document that answers it", "정답 문서"]],
  ["phrase", ["Phrase of the answer", "답에 나오는 문구"]],
] as const;

interface Props {
  rows: Question[];
  /** Names to suggest. */
  documents: string[];
  answered?: Schemas["Answered"][];
  onChange(rows: Question[]): void;
}

export function QuestionTable({ rows, documents, answered, onChange }: Props) {
  const suggestions = useId();
  function paste(event: ClipboardEvent, place: number) {
    const text = event.clipboardData.getData("text");
    if (!/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    onChange(rows.toSpliced(place, rows[place]!.text ? 0 : 1, ...pastedQuestions(text)));
  }

  return (
    <>
      <datalist id={suggestions}>
        {[...new Set(documents)].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <Table verticalSpacing={3} horizontalSpacing={4} withRowBorders={false}>
        <Table.Thead>
          <Table.Tr>
            {COLUMNS.map(([key, label]) => (
              <Table.Th key={key}>{tx(label)}</Table.Th>
            ))}
            {answered &&
              MODES.map(({ mode, label }) => (
                <Table.Th key={mode} w={88} ta="right">
                  {tx(label)}
                </Table.Th>
              ))}
            <Table.Th w={36}>
              <VisuallyHidden>{t("Actions", "작업")}</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, place) => (
            <Table.Tr key={place}>
              {COLUMNS.map(([key, label]) => (
                <Table.Td key={key}>
                  <TextInput
                    aria-label={`${tx(label)} ${place + 1}`}
                    list={key === "document" ? suggestions : undefined}
                    value={row[key] ?? ""}
                    error={key !== "text" && Boolean(row.text) && !row.document?.trim() && !row.phrase?.trim()}
                    onChange={(event) => onChange(rows.with(place, { ...row, [key]: event.target.value }))}
                    onPaste={(event) => key === "text" && paste(event, place)}
                  />
                </Table.Td>
              ))}
              {answered &&
                MODES.map(({ mode }) => {
                  const result = answered[place]?.text === row.text ? answered[place] : undefined;
                  const rank = result?.ranks[mode];
                  return (
                    <Table.Td key={mode} ta="right" c={rank === 1 ? "var(--good)" : rank ? undefined : "var(--bad)"}>
                      {result && (rank ? t(`#${rank}`, `${rank}위`) : t("Missed", "못 찾음"))}
                    </Table.Td>
                  );
                })}
              <Table.Td>
                <ActionIcon
                  aria-label={t(`Remove question ${place + 1}`, `질문 ${place + 1} 삭제`)}
                  onClick={() => onChange(rows.toSpliced(place, 1))}
                >
                  <IconX size={14} />
                </ActionIcon>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </>
  );
}
