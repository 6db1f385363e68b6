import { expect, test } from "vitest";
import { pastedQuestions } from "./questions";

test("pasted cells become questions, with quoted line breaks and missing columns", () => {
  const pasted = '대통령 임기\t헌법.txt\t5년\r\n"Two\nlines, ""quoted"""\t\tfive days\r\n\t\t\r\n"Net" pay\tpay.pdf\n';

  expect(pastedQuestions(pasted)).toEqual([
    { text: "대통령 임기", document: "헌법.txt", phrase: "5년" },
    { text: 'Two lines, "quoted"', document: "", phrase: "five days" },
    { text: '"Net" pay', document: "pay.pdf", phrase: "" },
  ]);
});

test("a header is not a question, and two columns are a question and its answer", () => {
  expect(pastedQuestions("질문\t답\n연차\t15일\n")).toEqual([{ text: "연차", document: "", phrase: "15일" }]);
  expect(pastedQuestions("연차\t규정.hwpx")).toEqual([{ text: "연차", document: "규정.hwpx", phrase: "" }]);
});
