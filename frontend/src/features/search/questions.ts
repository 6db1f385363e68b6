import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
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

/** Cells copied from a spreadsheet, which quotes those that hold a line break: question, document, phrase. */
export function pastedQuestions(text: string): Question[] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r?\n|\r|$)/gy)) {
    rows.at(-1)!.push((quoted?.replaceAll('""', '"') ?? plain!).replace(/\s+/g, " ").trim());
    if (end !== "\t") rows.push([]);
  }
  return rows
    .filter(([first]) => first)
    .map(([first, document = "", phrase = ""]) => ({ text: first!, document, phrase }));
}
