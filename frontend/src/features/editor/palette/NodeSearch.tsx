import type { NodeType } from "@/api/types";
import { TypeIcon } from "@/features/canvas/TypeIcon";
import { containerOf, sourceOf, type Placement } from "@/graph/adding";
import { nodeTitle, typeOf } from "@/graph/document";
import { fitsInLoop } from "@/graph/edits";
import { summarise } from "@/graph/summary";
import { t, tx, type Text } from "@/i18n";
import { usePanels } from "../Rail";
import { useEditor } from "../store/editor";
import { focusNode } from "../useCommands";
import { Finder, type Choice } from "./Finder";

const CATEGORIES: Record<string, Text> = {
  tables: ["Tables", "표"],
  flow: ["Flow", "흐름"],
  models: ["AI models", "AI 모델"],
  data: ["Data", "데이터"],
  outside: ["Web, mail and messages", "웹, 메일, 메시지"],
  search: ["Document search", "문서 검색"],
  mcp: ["MCP tools", "MCP 도구"],
};

/** What most often comes next, first. */
const AFTER_TABLE = ["table.chart", "table.filter", "table.group", "table.formula", "table.sql", "output"];
const OTHERWISE = ["table.read", "llm.prompt", "http.request", "if", "output"];

export function AddNode({ where }: { where: Placement }) {
  const editor = useEditor();
  const panels = usePanels();
  const { document, types } = editor.store.getState();
  const source = sourceOf(document, where);
  const inLoop = containerOf(document, types, where) !== undefined;
  const canStart = !source && !document.nodes.some((node) => node.type === "start");
  const suggested = source && typeOf(types, source)?.gives ? AFTER_TABLE : OTHERWISE;

  const rank = ({ type, category }: NodeType) =>
    suggested.includes(type) ? suggested.indexOf(type) - 100 : Object.keys(CATEGORIES).indexOf(category);
  const nodes = [...types.values()]
    .filter((type) => !typeOf(types, { type: type.type, version: type.version + 1 }))
    .filter(({ type }) => (type !== "start" || canStart) && (!inLoop || fitsInLoop(type)))
    .sort((a, b) => rank(a) - rank(b))
    .map((type): Choice => ({
      key: type.type,
      title: tx(type.title),
      detail: tx(type.description),
      icon: <TypeIcon type={type} size={26} />,
      group: suggested.includes(type.type) ? t("Suggested", "추천") : tx(CATEGORIES[type.category]),
      names: [...type.title, type.type],
      keywords: type.keywords,
      description: type.description,
      choose: () => focusNode(editor.add(type, where)),
    }));
  const others = panels
    .filter((panel) => panel.keywords)
    .map(({ id, title, keywords, icon: Icon }): Choice => ({
      key: `panel:${id}`,
      title: tx(title),
      detail: t("Opens a panel of this workflow.", "이 워크플로의 패널을 엽니다."),
      icon: (
        <span className="type-icon" style={{ width: 26, height: 26 }}>
          <Icon size={17} />
        </span>
      ),
      group: t("The whole workflow", "워크플로 전체"),
      names: [...title],
      keywords,
      choose: () => editor.store.setState({ panel: id }),
    }));
  const hint = t("What next? Try “excel”, “group by” or “email”", "무엇을 할까요? 예: 엑셀, 합계, 메일");
  return (
    <Finder
      label={t("Add a node", "노드 추가")}
      hint={hint}
      choices={[...nodes, ...others]}
      onClose={() => editor.show()}
    />
  );
}

export function FindNode() {
  const editor = useEditor();
  const { document, types } = editor.store.getState();
  const choices = document.nodes.map((node): Choice => {
    const type = typeOf(types, node);
    const [title, summary] = [nodeTitle(types, node), summarise(node, type)];
    return {
      key: node.id,
      title,
      detail: [node.id, summary].filter(Boolean).join(" · "),
      icon: <TypeIcon type={type} size={26} />,
      names: [title, node.id],
      keywords: type?.title,
      description: [summary],
      choose() {
        editor.open(node.id);
        focusNode(node.id);
      },
    };
  });
  const hint = t("Find a node in this workflow", "이 워크플로에서 노드 찾기");
  return <Finder label={t("Find a node", "노드 찾기")} hint={hint} choices={choices} onClose={() => editor.show()} />;
}
