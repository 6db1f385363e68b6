import type { NodeType } from "@/api/types";
import { fieldsOf, type NodeTypes } from "./document";

const DOCUMENT = /\.(pdf|docx|hwpx?|pptx|md|html?)$/i;

/** The node type that reads a dropped file: a document's text if some node extracts that, and otherwise a table. */
export function readerFor(fileName: string, types: NodeTypes): NodeType {
  const readers = [...types.values()].filter((type) => fieldsOf(type).file && type.type.endsWith(".read"));
  const wantsTable = !DOCUMENT.test(fileName);
  return readers.find((type) => (type.gives === "table") === wantsTable) ?? readers[0];
}
