import { api, apiUrl } from "@/api/client";
import { parseJson } from "@/api/json";
import type { Workflow } from "@/api/types";
import { t } from "@/i18n";

/** One with problems is kept, to be mended in the editor. */
export function createWorkflow(document: unknown): Promise<Workflow> {
  return api.post<Workflow>("/workflows", document, { query: { draft: true } });
}

export function createBlank(name = t("Untitled workflow", "제목 없는 워크플로")): Promise<Workflow> {
  return createWorkflow({
    format: 1,
    name,
    nodes: [{ id: "start", type: "start", position: { x: 0, y: 0 } }],
    edges: [],
  });
}

export async function importWorkflow(file: File): Promise<Workflow> {
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch((cause) => {
      const message = t(
        `“${file.name}” is not UTF-8. Save it as that.`,
        `“${file.name}”을(를) UTF-8로 다시 저장하세요.`,
      );
      throw new Error(message, { cause });
    });
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(
      t(`“${file.name}” is not a workflow file: ${reason}`, `“${file.name}”은(는) 워크플로 파일이 아닙니다: ${reason}`),
      { cause },
    );
  }
  return createWorkflow(document);
}

export function exportWorkflow(id: string): void {
  Object.assign(document.createElement("a"), { href: apiUrl(`/workflows/${id}/export`), download: "" }).click();
}
