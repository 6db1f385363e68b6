import { Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { t } from "@/i18n";
import { useEditor, useEditorState } from "./store/editor";

export function SaveStatus() {
  const state = useEditorState(({ saveState }) => saveState);
  const label = state === "saved" ? t("Saved", "저장됨") : state === "saving" ? t("Saving…", "저장 중…") : undefined;
  return (
    <Text size="xs" c={label ? "dimmed" : "var(--bad)"} data-save-state={state}>
      {label ?? t("Not saved", "저장 안 됨")}
    </Text>
  );
}

function Conflict() {
  const editor = useEditor();
  const settle = useMutation({ mutationFn: editor.settle });
  const review = useMutation({
    mutationFn: editor.theirs,
    onSuccess: ({ document }) =>
      editor.show({ kind: "compare", title: t("The saved draft", "저장된 초안"), other: document }),
  });
  return (
    <>
      <Text size="sm" flex={1}>
        {t(
          "This workflow was changed in another tab or by someone else. Your edits are kept here, but are not saved.",
          "다른 탭이나 다른 사람이 이 워크플로를 바꿨습니다. 내 변경은 여기에 남아 있지만 저장되지 않았습니다.",
        )}
      </Text>
      <Button size="xs" variant="default" onClick={() => review.mutate()}>
        {t("Compare", "비교")}
      </Button>
      <Button size="xs" variant="default" onClick={() => settle.mutate("theirs")}>
        {t("Use theirs", "저장된 것 사용")}
      </Button>
      <Button size="xs" variant="default" onClick={() => settle.mutate("mine")}>
        {t("Keep mine", "내 변경 유지")}
      </Button>
    </>
  );
}

export function SaveBanner() {
  const editor = useEditor();
  const state = useEditorState(({ saveState }) => saveState);
  const error = useEditorState(({ saveError }) => saveError);
  if (state === "saved" || state === "saving") return null;
  const offline = t(
    "The server cannot be reached. Keep working: your edits stay in this browser, and are saved when it is back.",
    "서버에 연결할 수 없습니다. 변경은 이 브라우저에 보관했다가 연결되면 저장하니 계속 작업하세요.",
  );
  return (
    <div className="save-banner" role="alert">
      {state === "conflict" ? (
        <Conflict />
      ) : (
        <>
          <Text size="sm" flex={1}>
            {state === "offline" ? offline : `${t("The draft was not saved.", "초안을 저장하지 못했습니다.")} ${error}`}
          </Text>
          <Button size="xs" variant="default" onClick={() => editor.flush()}>
            {t("Try again", "다시 시도")}
          </Button>
        </>
      )}
    </div>
  );
}
