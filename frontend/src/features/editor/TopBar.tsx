import { ActionIcon, Button, Menu, Text } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconAlertTriangleFilled, IconCloudOff, IconDots, IconDownload, IconForms } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { memo, Suspense } from "react";
import { Link } from "react-router";
import { api, problemText } from "@/api/client";
import { exportWorkflow } from "@/features/home/workflowFiles";
import { findNode, nodeTitle } from "@/graph/document";
import { t } from "@/i18n";
import { contributed } from "@/plugins";
import { confirm } from "@/ui/confirm";
import { HomeLink } from "@/ui/Logo";
import { NameInput } from "@/ui/NameInput";
import { Preferences } from "@/ui/Preferences";
import { useEditorProps } from "./Rail";
import { RunButton } from "./RunButton";
import { SaveStatus } from "./SaveStatus";
import { useEditor, useEditorState } from "./store/editor";

function Problems() {
  const editor = useEditor();
  const problems = useEditorState((state) => state.validation.problems);
  if (!problems.length) return null;
  const { document, types } = editor.store.getState();
  return (
    <Menu position="bottom-end" width={380}>
      <Menu.Target>
        <Button
          size="xs"
          variant="subtle"
          color="gray"
          c="var(--warn)"
          leftSection={<IconAlertTriangleFilled size={14} />}
        >
          {t(`${problems.length} to fix`, `고칠 곳 ${problems.length}개`)}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="60vh" style={{ overflowY: "auto" }}>
        {problems.slice(0, 50).map((problem, index) => {
          const node = findNode(document, problem.node);
          return (
            <Menu.Item
              key={index}
              onClick={() =>
                problem.field === "on_failure"
                  ? editor.store.setState({ panel: "settings" })
                  : editor.open(node?.id ?? null)
              }
            >
              <b>{node && nodeTitle(types, node)}</b> {problemText(problem)}
            </Menu.Item>
          );
        })}
      </Menu.Dropdown>
    </Menu>
  );
}

function PluginActions() {
  const props = useEditorProps();
  return contributed("editorActions").map((Action, index) => (
    <Suspense key={index}>
      <Action {...props} />
    </Suspense>
  ));
}

function More() {
  const editor = useEditor();
  const isPublished = useEditorState((state) => state.workflow.published_version !== null);
  const download = useMutation({ mutationFn: () => editor.save().then(() => exportWorkflow(editor.id)) });
  const unpublish = useMutation({
    async mutationFn() {
      const action = t("Unpublish", "게시 취소");
      const message = t(
        "Its form, schedules, webhooks and API stop working until you publish it again.",
        "다시 게시할 때까지 입력 폼, 일정, 웹훅, API가 멈춥니다.",
      );
      if (!(await confirm({ title: action, message, action }))) return;
      await api.post(`/workflows/${editor.id}/unpublish`);
      await editor.refreshWorkflow();
    },
  });
  return (
    <Menu position="bottom-end" width={220}>
      <Menu.Target>
        <ActionIcon aria-label={t("More", "더 보기")}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          component={Link}
          to={`/workflows/${editor.id}/form`}
          disabled={!isPublished}
          leftSection={<IconForms size={16} />}
        >
          {t("Open its form", "입력 폼 열기")}
        </Menu.Item>
        <Menu.Item leftSection={<IconDownload size={16} />} onClick={() => download.mutate()}>
          {t("Export", "내보내기")}
        </Menu.Item>
        <Menu.Item leftSection={<IconCloudOff size={16} />} disabled={!isPublished} onClick={() => unpublish.mutate()}>
          {t("Unpublish", "게시 취소")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

function Published() {
  const { published_version: version, has_unpublished_changes: changed } = useEditorState((state) => state.workflow);
  if (version === null) return null;
  return (
    <Text size="xs" c={changed ? "dimmed" : "var(--good)"} visibleFrom="md">
      {changed
        ? t(`Edited since v${version}`, `v${version} 이후 수정됨`)
        : t(`Published as v${version}`, `v${version} 게시됨`)}
    </Text>
  );
}

export const TopBar = memo(() => {
  const editor = useEditor();
  const name = useEditorState((state) => state.document.name);
  useDocumentTitle(`${name} · XGEN`);
  return (
    <header className="top-bar">
      <HomeLink />
      <h1 className="visually-hidden">{name}</h1>
      <NameInput
        label={t("Workflow name", "워크플로 이름")}
        value={name}
        onChange={(next) => editor.edit((document) => ({ ...document, name: next }), "name")}
      />
      <SaveStatus />
      <div className="spacer" />
      <Problems />
      <Published />
      <Preferences />
      <PluginActions />
      <Button size="xs" variant="default" onClick={() => editor.show({ kind: "publish" })}>
        {t("Publish", "게시")}
      </Button>
      <RunButton />
      <More />
    </header>
  );
});
