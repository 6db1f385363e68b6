import { Divider, Stack, Textarea, Title } from "@mantine/core";
import { Fragment, Suspense } from "react";
import type { JsonSchema } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import type { Settings } from "@/graph/document";
import { t, tx } from "@/i18n";
import { contributed, type EditorProps } from "@/plugins";
import { useEditor } from "../store/editor";

const SCHEMA: JsonSchema = {
  properties: {
    chat: {
      type: "boolean",
      "x-ui": {
        title: ["Offer it as a chat", "채팅으로 제공"],
        help: ["Its first text input takes the message.", "첫 번째 텍스트 입력이 메시지를 받습니다."],
      },
    },
    token_budget: {
      type: "integer",
      default: 5_000_000,
      "x-ui": {
        title: ["Tokens a run may use", "실행당 토큰 한도"],
        help: ["A run stops when it has spent them.", "다 쓰면 실행이 멈춥니다."],
      },
    },
    cost_budget: {
      type: "number",
      "x-ui": {
        title: ["Cost a run may reach", "실행당 비용 한도"],
        help: ["By the prices set on its model connections.", "모델 연결에 적은 단가로 계산합니다."],
      },
    },
    retention_days: {
      type: "integer",
      "x-ui": {
        title: ["Days to keep its runs", "실행 기록 보관 일수"],
        help: ["If empty, the installation's own period.", "비워 두면 기본 보관 기간을 따릅니다."],
      },
    },
  },
};

export default function SettingsPanel({ workflow, document }: EditorProps) {
  const { edit } = useEditor();
  const { settings } = document;
  const merge = (changes: Settings) =>
    edit((draft) => ({ ...draft, settings: { ...draft.settings, ...changes } }), "settings");
  return (
    <Stack gap={14}>
      <Textarea
        label={t("Description", "설명")}
        description={t("Shown on its form and in the list.", "입력 폼과 목록에 표시됩니다.")}
        autosize
        minRows={2}
        maxLength={10_000}
        value={document.description}
        onChange={({ currentTarget: { value: description } }) =>
          edit((draft) => ({ ...draft, description }), "description")
        }
      />
      <SchemaForm
        schema={SCHEMA}
        value={settings}
        onChange={(next) => edit((draft) => ({ ...draft, settings: next }), "settings")}
      />
      {contributed("settingsSections").map((each) => (
        <Fragment key={each.title[0]}>
          <Divider />
          <Title order={3}>{tx(each.title)}</Title>
          <Suspense>
            <each.section workflow={workflow} settings={settings} onChange={merge} />
          </Suspense>
        </Fragment>
      ))}
    </Stack>
  );
}
