import { Button, Menu } from "@mantine/core";
import {
  IconChevronDown,
  IconForms,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
  IconRefresh,
} from "@tabler/icons-react";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { hasEnded } from "@/api/types";
import { startInputs } from "@/graph/inputs";
import { t } from "@/i18n";
import { useEditor, useEditorState } from "./store/editor";

/** The id of the run that the editor is watching, until it ends. */
export function useActiveRun(): string | undefined {
  return useStore(useEditor().live, ({ run }) => (run && !hasEnded(run.status) ? run.id : undefined));
}

export function RunButton() {
  const editor = useEditor();
  const active = useActiveRun();
  const starting = useEditorState((state) => state.starting);
  const uploading = useIsMutating({ mutationKey: ["upload"] }) > 0;
  const takesInputs = useEditorState((state) => startInputs(state.document).length > 0);
  const cancel = useMutation({ mutationFn: () => api.post(`/runs/${active}/cancel`) });
  const color = active && "gray.7";

  return (
    <Button.Group>
      <Button
        size="xs"
        miw={78}
        color={color}
        loading={!active && (starting || uploading)}
        leftSection={active ? <IconPlayerStopFilled size={13} /> : <IconPlayerPlayFilled size={13} />}
        onClick={() => (active ? cancel.mutate() : editor.run())}
      >
        {active ? t("Stop", "중지") : t("Run", "실행")}
      </Button>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button size="xs" px={6} ml={1} color={color} aria-label={t("Other ways to run", "다른 실행 방법")}>
            <IconChevronDown size={14} />
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            leftSection={<IconForms size={16} />}
            disabled={!takesInputs}
            onClick={() => editor.show({ kind: "inputs", request: {} })}
          >
            {t("Run with other inputs…", "다른 입력으로 실행…")}
          </Menu.Item>
          <Menu.Item leftSection={<IconRefresh size={16} />} onClick={() => editor.run({ reuse: false })}>
            {t("Run without reusing results", "이전 결과를 쓰지 않고 실행")}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </Button.Group>
  );
}
