import { Button } from "@mantine/core";
import type { Graph } from "@/graph/document";
import { t } from "@/i18n";
import { useCollections, type Collection } from "./collections";
import { useQuestions } from "./questions";

type OnChoose = (rows: string) => void;

function Offer({ collection, onChoose }: { collection: Collection; onChoose: OnChoose }) {
  const { questions = [] } = useQuestions(collection);
  if (!questions.length) return null;
  const cell = (value = "") => (/["\t\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const rows = questions.map(({ text, document, phrase }) => [text, document, phrase].map(cell).join("\t"));
  return (
    <Button size="xs" variant="light" mr="auto" onClick={() => onChoose(rows.join("\n"))}>
      {t(
        `Use the questions saved in “${collection.name}” (${rows.length})`,
        `“${collection.name}”에 저장된 질문 ${rows.length}개 가져오기`,
      )}
    </Button>
  );
}

/** Offers the saved questions of each collection that a workflow searches, as a spreadsheet would copy them. */
export function SavedQuestions({ graph, onChoose }: { graph: Graph; onChoose: OnChoose }) {
  const searched = graph.nodes.map(({ params }) => params.collection);
  return useCollections()
    .data?.filter(({ name }) => searched.includes(name))
    .map((collection) => <Offer key={collection.id} collection={collection} onChoose={onChoose} />);
}
