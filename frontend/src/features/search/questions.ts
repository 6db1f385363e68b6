import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { pastedRows } from "@/ui/pasted";
import { pathOf, type Collection, type Passage, type Question } from "./collections";

const PHRASE_CHARS = 60;

export function useQuestions(collection: Collection) {
  const path = pathOf(collection.id, "questions");
  const client = useQueryClient();
  const { data } = useQuery({
    queryKey: [path],
    queryFn: () => api.get<Schemas["Questions"]>(path),
    enabled: collection.can_edit,
  });
  const save = useMutation({
    mutationFn: (questions: Question[]) => api.put<Schemas["Questions"]>(path, { questions }),
    onSuccess: (saved) => client.setQueryData([path], saved),
  });
  return { questions: data?.questions, save };
}

/** The answer is known by its opening words, which outlast a replacement of the document. */
export function questionFor(text: string, passage: Passage): Question {
  const phrase = [...passage.text.replace(/\s+/g, " ")].slice(0, PHRASE_CHARS).join("");
  return { text, document: passage.document, phrase };
}

const HEADER = /^(questions?|query|질문|검색어)$/i;

/** Cells copied from a spreadsheet: question, document, phrase. A second column that names no file is the phrase. */
export function pastedQuestions(text: string): Question[] {
  const rows = pastedRows(text)
    .map((row) => row.map((cell) => cell.replace(/\s+/g, " ")))
    .filter(([first], place) => first && (place > 0 || !HEADER.test(first)));
  const phrasesOnly = rows.every((row) => row.length <= 2 && !/\.[a-z]{2,8}$/i.test(row[1] ?? ""));
  return rows.map(([first, second = "", third = ""]) =>
    phrasesOnly ? { text: first!, document: "", phrase: second } : { text: first!, document: second, phrase: third },
  );
}
