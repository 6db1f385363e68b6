import { Anchor, Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, ApiError } from "@/api/client";
import type { Problem, Workflow } from "@/api/types";
import { Failure } from "@/features/runs/RunOutcome";
import { findNode, nodeTitle } from "@/graph/document";
import { t } from "@/i18n";
import { ErrorAlert } from "@/ui/states";
import { useEditor, useEditorState } from "../store/editor";

function Obstacle({ problem }: { problem: Problem }) {
  const editor = useEditor();
  const { document, types } = editor.store.getState();
  const node = findNode(document, problem.node);
  function open(id: string) {
    editor.show();
    editor.open(id);
  }
  return (
    <Failure problem={problem}>
      {node && (
        <Button size="compact-xs" variant="default" mt={6} onClick={() => open(node.id)}>
          {t(`Open “${nodeTitle(types, node)}”`, `“${nodeTitle(types, node)}” 열기`)}
        </Button>
      )}
    </Failure>
  );
}

export default function PublishDialog() {
  const editor = useEditor();
  const queries = useQueryClient();
  const tests = useEditorState((state) => state.document.tests.length);
  const changesOutside = useEditorState(({ validation }) =>
    Object.values(validation.nodes).some(({ effect }) => effect === "unsafe" || effect === "idempotent"),
  );
  // Publishing must not send a mail or post an entry by surprise, so then the author says whether the tests run.
  const asks = tests > 0 && changesOutside;
  const [label, setLabel] = useState("");
  const publish = useMutation({
    async mutationFn(skip_tests: boolean) {
      await editor.save();
      const workflow = await api.post<Workflow>(`/workflows/${editor.id}/publish`, { label, skip_tests });
      editor.store.setState({ workflow });
      void queries.invalidateQueries({ queryKey: [`/workflows/${editor.id}/versions`] });
      return workflow;
    },
    meta: { quiet: true },
  });
  const known = useEditorState((state) => state.validation.problems);
  const problems = publish.error instanceof ApiError ? publish.error.problems : known;
  const form = `/workflows/${editor.id}/form`;
  const close = () => editor.show();

  if (publish.data) {
    const version = `v${publish.data.published_version}`;
    return (
      <Modal opened onClose={close} title={t(`${version} is published`, `${version}을(를) 게시했습니다`)} size="lg">
        <Stack gap="sm">
          <Text size="sm">
            {t(
              "Colleagues with whom you share it can run it from its form:",
              "공유받은 동료는 이 입력 폼에서 실행할 수 있습니다.",
            )}
          </Text>
          <Anchor component={Link} to={form} size="sm">
            {location.origin + form}
          </Anchor>
          <Button ml="auto" onClick={close} autoFocus>
            {t("Done", "확인")}
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <Modal opened onClose={close} title={t("Publish this draft", "초안 게시")}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          publish.mutate(asks);
        }}
      >
        <Stack gap="sm">
          <Text size="sm" c="dimmed">
            {t(
              "Its form, schedules, webhooks and API will run this version.",
              "입력 폼, 일정, 웹훅, API가 이 버전을 실행하게 됩니다.",
            )}{" "}
            {asks &&
              t(
                `Its saved tests (${tests}) would really send or write what the workflow does.`,
                `저장된 테스트 ${tests}개를 실행하면 메일 발송이나 저장도 실제로 이루어집니다.`,
              )}
            {tests > 0 &&
              !asks &&
              t(`Its saved tests (${tests}) run first.`, `먼저 저장된 테스트 ${tests}개를 실행합니다.`)}
          </Text>
          <TextInput
            data-autofocus
            label={t("Version name (optional)", "버전 이름(선택)")}
            maxLength={200}
            value={label}
            onChange={(event) => setLabel(event.currentTarget.value)}
          />
          {problems.slice(0, 10).map((problem, index) => (
            <Obstacle key={index} problem={problem} />
          ))}
          {!problems.length && <ErrorAlert error={publish.error} />}
          <Group justify="flex-end" gap="xs">
            {asks && (
              <Button variant="default" disabled={publish.isPending} onClick={() => publish.mutate(false)}>
                {t("Test, then publish", "테스트 후 게시")}
              </Button>
            )}
            {!asks && problems[0]?.code === "test.failed" && (
              <Button variant="default" onClick={() => publish.mutate(true)}>
                {t("Publish anyway", "그래도 게시")}
              </Button>
            )}
            <Button type="submit" loading={publish.isPending}>
              {asks ? t("Publish without testing", "테스트 없이 게시") : t("Publish", "게시")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
