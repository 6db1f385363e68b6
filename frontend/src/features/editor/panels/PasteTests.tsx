import { Button, Checkbox, Group, Modal, NativeSelect, Stack, Table, Text, Textarea } from "@mantine/core";
import { useState } from "react";
import { SavedQuestions } from "@/features/search/SavedQuestions";
import type { TestCase, WorkflowDocument } from "@/graph/document";
import { t } from "@/i18n";
import { pastedRows } from "@/ui/pasted";
import { ErrorAlert } from "@/ui/states";
import { guessColumns, testsFrom, usesOf, type Use } from "./testRows";

const MAX_TESTS = 200;
const SHOWN_ROWS = 4;

interface Props {
  document: WorkflowDocument;
  onAdd(tests: TestCase[]): void;
  onClose(): void;
}

function describe({ part, label }: Use): string {
  return part === "inputs"
    ? t(`Input “${label}”`, `입력 “${label}”`)
    : t(`Output “${label}” contains`, `출력 “${label}”에 포함`);
}

export function PasteTests({ document, onAdd, onClose }: Props) {
  const [uses] = useState(() => usesOf(document));
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState<Partial<ReturnType<typeof guessColumns>>>({});
  const pasted = pastedRows(text);
  const { header, columns } = { ...guessColumns(pasted[0] ?? [], uses), ...chosen };
  const rows = pasted.slice(header ? 1 : 0);
  const places = Array.from({ length: pasted.reduce((most, row) => Math.max(most, row.length), 0) }, (_, at) => at);
  const tooMany = document.tests.length + rows.length > MAX_TESTS;

  function choose(at: number, use: Use | undefined) {
    const others = (place: number) => (columns[place] === use ? undefined : columns[place]);
    setChosen({ ...chosen, columns: places.map((place) => (place === at ? use : others(place))) });
  }

  return (
    <Modal opened onClose={onClose} title={t("Add many tests", "테스트 여러 개 추가")} size="xl">
      <Stack gap="sm">
        <Textarea
          data-autofocus
          label={t("Rows from a spreadsheet", "스프레드시트에서 복사한 행")}
          description={t(
            "One test a row: its inputs, then text that the outputs must contain.",
            "한 행이 테스트 하나입니다. 입력과, 출력에 들어 있어야 할 문구를 열로 나누어 붙여 넣으세요.",
          )}
          rows={5}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
        />
        <SavedQuestions
          graph={document}
          onChoose={(copied) => {
            setText(copied);
            setChosen({ header: false, columns: [uses[0]] });
          }}
        />
        {pasted.length > 0 && (
          <Table.ScrollContainer minWidth={180 * places.length}>
            <Table layout="fixed">
              <Table.Thead>
                <Table.Tr>
                  {places.map((at) => (
                    <Table.Th key={at}>
                      <NativeSelect
                        size="xs"
                        aria-label={t(`Column ${at + 1}`, `${at + 1}열`)}
                        data={[
                          ...uses.map((use, index) => ({ value: String(index), label: describe(use) })),
                          { value: "-1", label: t("Not used", "사용 안 함") },
                        ]}
                        value={uses.indexOf(columns[at]!)}
                        onChange={(event) => choose(at, uses[Number(event.currentTarget.value)])}
                      />
                    </Table.Th>
                  ))}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {rows.slice(0, SHOWN_ROWS).map((row, index) => (
                  <Table.Tr key={index}>
                    {places.map((at) => (
                      <Table.Td key={at}>
                        <Text size="sm" truncate c={columns[at] ? undefined : "dimmed"}>
                          {row[at]}
                        </Text>
                      </Table.Td>
                    ))}
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          </Table.ScrollContainer>
        )}
        {rows.length > 0 && !places.some((at) => columns[at]?.part === "contains") && (
          <Text size="sm" c="var(--warn)">
            {t(
              "No column is compared with an output, so these tests only check that the run succeeds.",
              "출력과 비교할 열이 없어 실행이 성공하는지만 확인합니다.",
            )}
          </Text>
        )}
        {tooMany && (
          <ErrorAlert
            error={t(
              `A workflow holds at most ${MAX_TESTS} tests. Paste fewer rows.`,
              `테스트는 워크플로마다 ${MAX_TESTS}개까지입니다. 행을 줄이세요.`,
            )}
          />
        )}
        <Group justify="space-between">
          <Checkbox
            label={t("The first row is a header", "첫 행은 머리글")}
            checked={header}
            onChange={(event) => setChosen({ ...chosen, header: event.currentTarget.checked })}
          />
          <Button disabled={!rows.length || tooMany} onClick={() => onAdd(testsFrom(rows, columns))}>
            {t(`Add ${rows.length} ${rows.length === 1 ? "test" : "tests"}`, `테스트 ${rows.length}개 추가`)}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
