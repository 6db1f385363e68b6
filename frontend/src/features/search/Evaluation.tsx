import { Button, Group, Stack, Table, Text } from "@mantine/core";
import { IconPlayerPlay, IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { asText } from "@/api/json";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t, tx } from "@/i18n";
import { ErrorAlert, Loading } from "@/ui/states";
import { MODES, pathOf, type Collection, type CollectionDocument, type Question } from "./collections";
import { QuestionTable } from "./QuestionTable";
import { useQuestions } from "./questions";

const BLANK: Question = { text: "", document: "", phrase: "" };
const MEASURES = [
  ["ndcg@10", ["Quality (nDCG@10)", "품질(nDCG@10)"]],
  ["recall@10", ["Found in the top 10", "10위 안에 든 비율"]],
  ["mrr@10", ["Mean reciprocal rank", "평균 역순위(MRR)"]],
] as const;

export function Evaluation({ collection }: { collection: Collection }) {
  const { questions, save } = useQuestions(collection);
  const documents = usePaged<CollectionDocument>(pathOf(collection.id, "documents"));
  const [edited, setEdited] = useState<Question[]>();
  const rows = edited ?? (questions?.length ? questions : [BLANK]);
  const filled = rows.filter((row) => row.text.trim());
  const unlabelled = filled.find((row) => !row.document?.trim() && !row.phrase?.trim());
  const evaluate = useMutation({
    async mutationFn() {
      if (edited) await save.mutateAsync(filled);
      setEdited(undefined);
      return filled.length ? api.post<Schemas["Evaluation"]>(pathOf(collection.id, "evaluate")) : null;
    },
    meta: { quiet: true },
  });
  if (!questions) return <Loading />;

  function edit(changed: Question[]) {
    setEdited(changed);
    evaluate.reset();
  }

  return (
    <Stack>
      <Group justify="space-between" wrap="nowrap" align="flex-start">
        <Text size="sm" c="dimmed" maw={640}>
          {t(
            "List questions whose answers you know: the document, a phrase of the answer, or both. You can paste rows from a spreadsheet, or save answers from “Try a search”.",
            "답을 아는 질문과 함께 정답 문서나 답에 나오는 문구를 적으세요. 스프레드시트의 행을 붙여 넣거나 “검색해 보기”에서 정답을 저장해도 됩니다.",
          )}
        </Text>
        <Button
          flex="none"
          leftSection={<IconPlayerPlay size={16} />}
          loading={evaluate.isPending}
          disabled={Boolean(unlabelled) || (!edited && !filled.length)}
          onClick={() => evaluate.mutate()}
        >
          {edited ? t("Save and evaluate", "저장하고 평가") : t("Evaluate", "평가")}
        </Button>
      </Group>
      {unlabelled && (
        <Text size="sm" c="var(--bad)">
          {t(
            `Give a document or a phrase for “${unlabelled.text}”.`,
            `“${unlabelled.text}”의 정답 문서나 문구를 적으세요.`,
          )}
        </Text>
      )}
      <ErrorAlert error={evaluate.error} />
      {evaluate.data && <Scores scores={evaluate.data.scores} />}
      <QuestionTable
        rows={rows}
        documents={documents.items.map(({ name }) => name)}
        answered={evaluate.data?.questions}
        onChange={edit}
      />
      <Button variant="subtle" mr="auto" leftSection={<IconPlus size={16} />} onClick={() => edit([...rows, BLANK])}>
        {t("Add a question", "질문 추가")}
      </Button>
    </Stack>
  );
}

function Scores({ scores }: Pick<Schemas["Evaluation"], "scores">) {
  return (
    <Table withTableBorder maw={640} aria-label={t("Scores", "점수")}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>{t("From 0 to 1", "0에서 1 사이")}</Table.Th>
          {MODES.map(({ mode, label }) => (
            <Table.Th key={mode} ta="right">
              {tx(label)}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {MEASURES.map(([measure, label]) => (
          <Table.Tr key={measure}>
            <Table.Td>{tx(label)}</Table.Td>
            {MODES.map(({ mode }) => (
              <Table.Td key={mode} ta="right" fw={mode === "hybrid" ? 600 : undefined}>
                {Number(asText(scores[mode]?.[measure])).toFixed(3)}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
