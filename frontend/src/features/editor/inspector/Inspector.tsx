import { ActionIcon, Button, CloseButton, Menu, Tabs } from "@mantine/core";
import { IconCopy, IconDots, IconPlayerPlayFilled, IconPlayerTrackNext, IconTrash } from "@tabler/icons-react";
import { useIsMutating } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { TypeIcon } from "@/features/canvas/TypeIcon";
import { findNode, nodeTitle, typeOf } from "@/graph/document";
import { changeNode } from "@/graph/edits";
import { t } from "@/i18n";
import { NameInput } from "@/ui/NameInput";
import { useEditor, useEditorState } from "../store/editor";
import { Parameters } from "./Parameters";

const NodeSettings = lazy(() => import("./NodeSettings"));

function NodeMenu({ id }: { id: string }) {
  const editor = useEditor();
  function duplicate() {
    editor.open(id);
    editor.duplicate();
  }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon aria-label={t("Node actions", "노드 메뉴")}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<IconPlayerTrackNext size={16} />} onClick={() => editor.runUntil(id)}>
          {t("Run up to here", "여기까지 실행")}
        </Menu.Item>
        <Menu.Item leftSection={<IconCopy size={16} />} onClick={duplicate}>
          {t("Duplicate", "복제")}
        </Menu.Item>
        <Menu.Item leftSection={<IconTrash size={16} />} c="var(--bad)" onClick={() => editor.remove([id])}>
          {t("Delete", "삭제")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Inspector() {
  const editor = useEditor();
  const node = useEditorState(({ document, inspected }) => findNode(document, inspected));
  const types = useEditorState((state) => state.types);
  const uploading = useIsMutating({ mutationKey: ["upload"] }) > 0;
  if (!node) return null;
  const { id } = node;

  return (
    <>
      <div className="dock-head" style={{ gap: 2, borderBottom: 0 }}>
        <TypeIcon type={typeOf(types, node)} size={26} />
        <div className="spacer" style={{ minWidth: 0 }}>
          <NameInput
            label={t("Node title", "노드 제목")}
            value={nodeTitle(types, node)}
            onChange={(title) => editor.edit((document) => changeNode(document, id, { title }), `title ${id}`)}
          />
        </div>
        <Button
          size="compact-xs"
          h={26}
          px={8}
          variant="light"
          loading={uploading}
          leftSection={<IconPlayerPlayFilled size={11} />}
          onClick={() => editor.runNode(id)}
        >
          {t("Run this node", "이 노드 실행")}
        </Button>
        <NodeMenu id={id} />
        <CloseButton aria-label={t("Close the inspector", "속성 닫기")} onClick={() => editor.open(null)} />
      </div>
      <Tabs defaultValue="parameters" keepMounted={false} className="dock-tabs">
        <Tabs.List px={6}>
          <Tabs.Tab value="parameters">{t("Parameters", "매개변수")}</Tabs.Tab>
          <Tabs.Tab value="settings">{t("Settings", "설정")}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="parameters" className="dock-body">
          <Parameters node={node} />
        </Tabs.Panel>
        <Tabs.Panel value="settings" className="dock-body">
          <Suspense>
            <NodeSettings node={node} />
          </Suspense>
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
