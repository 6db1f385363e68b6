import { expect, test } from "vitest";
import { pastedRows } from "@/ui/pasted";
import { guessColumns, testsFrom, type Use } from "./testRows";

const USES: Use[] = [
  { part: "inputs", name: "question", label: "질문" },
  { part: "contains", name: "answer", label: "answer" },
  { part: "contains", name: "sources", label: "sources" },
];

test("a header says what each column is, and an unknown column is left out", () => {
  const [first, ...rows] = pastedRows('번호\tSources\t질문\r\n1\t제6조\t"연차는\n며칠?"\r\n\t\t\r\n2\t\t병가\r\n');
  const { header, columns } = guessColumns(first!, USES);

  expect(header).toBe(true);
  expect(testsFrom(rows, columns)).toEqual([
    { name: "연차는 며칠?", inputs: { question: "연차는\n며칠?" }, contains: { sources: "제6조" } },
    { name: "병가", inputs: { question: "병가" }, contains: {} },
  ]);
});

test("with no header, inputs come before outputs", () => {
  const rows = pastedRows("연차\t15일");
  const { header, columns } = guessColumns(rows[0]!, USES);

  expect(header).toBe(false);
  expect(testsFrom(rows, columns)).toEqual([
    { name: "연차", inputs: { question: "연차" }, contains: { answer: "15일" } },
  ]);
});
