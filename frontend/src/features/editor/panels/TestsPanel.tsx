import { ActionIcon, Anchor, Button, Group, Modal, Paper, Stack, Text, TextInput } from "@mantine/core";
import { IconChecklist, IconPencil, IconTrash } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { useStore } from "zustand";
import { api, problemText } from "@/api/client";
import { asText } from "@/api/json";
import type { Schemas } from "@/api/types";
import { InputsForm } from "@/features/runs/InputsForm";
import type { JsonSchema } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import type { TestCase } from "@/graph/document";
import { startInputs } from "@/graph/inputs";
import { t } from "@/i18n";
import type { EditorProps } from "@/plugins";
import { Empty, ErrorAlert } from "@/ui/states";
import { StatusIcon } from "@/ui/Status";
import { useEditor } from "../store/editor";
import { Change } from "./Compare";
import { PasteTests } from "./PasteTests";

type Result = Schemas["TestResult"];

const EXPECTED: JsonSchema = {
  properties: {
    expected: {
      type: "object",
      "x-ui": {
        title: ["Expected outputs", "기대하는 출력"],
        help: ["Outputs not listed are not compared.", "적지 않은 출력은 비교하지 않습니다."],
      },
    },
    contains: {
      type: "object",
      additionalProperties: { type: "string" },
      "x-ui": {
        title: ["Outputs must contain", "출력에 들어 있어야 할 문구"],
        help: ["For a model's answer, whose wording varies.", "표현이 매번 달라지는 모델의 답변에 씁니다."],
      },
    },
  },
};

function TestDialog({ test, onSave, onClose }: { test: TestCase; onSave(test: TestCase): void; onClose(): void }) {
  const { document } = useEditor().store.getState();
  const [name, setName] = useState(test.name);
  const [rest, setRest] = useState<Record<string, unknown>>({ expected: test.expected, contains: test.contains });
  return (
    <Modal opened onClose={onClose} title={t("Test case", "테스트")} size="lg">
      <TextInput
        data-autofocus
        mb="md"
        label={t("Test name", "테스트 이름")}
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <InputsForm
        inputs={startInputs(document)}
        initial={test.inputs}
        action={t("Save", "저장")}
        onSubmit={async (inputs) => onSave({ ...rest, name: name.trim() || test.name, inputs })}
      >
        <SchemaForm schema={EXPECTED} value={rest} onChange={setRest} />
      </InputsForm>
    </Modal>
  );
}

function Outcome({ result }: { result: Result }) {
  if (result.passed) return null;
  return (
    <Stack gap={6} mt={6}>
      <ErrorAlert error={result.error && problemText(result.error)} />
      {result.differences.map(({ output, expected, actual }, index) => (
        <Change
          key={index}
          label={`${asText(output)} (${t("− expected, + actual", "− 기대, + 실제")})`}
          before={expected}
          after={actual}
        />
      ))}
      {result.run && (
        <Anchor component={Link} to={`/runs/${result.run}`} size="xs">
          {t("Open its run", "실행 열기")}
        </Anchor>
      )}
    </Stack>
  );
}

export default function TestsPanel({ document, save }: EditorProps) {
  const editor = useEditor();
  const { tests } = document;
  const last = useStore(editor.live, ({ run }) => run);
  const [editing, setEditing] = useState<{ index: number; test: TestCase }>();
  const [pasting, setPasting] = useState(false);
  const run = useMutation({ mutationFn: () => save().then(() => api.post<Result[]>(`/workflows/${editor.id}/tests`)) });
  function change(next: TestCase[]) {
    editor.edit((draft) => ({ ...draft, tests: next }));
    setEditing(undefined);
    setPasting(false);
    run.reset();
  }
  const add = useMutation({
    async mutationFn() {
      const inputs = last?.outputs ? (await api.get<Schemas["RunDetail"]>(`/runs/${last.id}/detail`)).inputs : {};
      const name = t(`Test ${tests.length + 1}`, `테스트 ${tests.length + 1}`);
      setEditing({ index: tests.length, test: { name, inputs, expected: last?.outputs ?? {} } });
    },
  });
  const addButtons = (
    <Group gap="xs">
      <Button size="xs" variant="default" onClick={() => add.mutate()}>
        {last?.outputs
          ? t("Save the last run as a test", "마지막 실행을 테스트로 저장")
          : t("Add a test", "테스트 추가")}
      </Button>
      <Button size="xs" variant="default" onClick={() => setPasting(true)}>
        {t("Add many", "여러 개 추가")}
      </Button>
    </Group>
  );
  const passed = run.data?.filter((result) => result.passed).length;

  return (
    <Stack gap="xs">
      {tests.length ? (
        <Group gap="xs">
          <Button size="xs" loading={run.isPending} onClick={() => run.mutate()}>
            {t("Run tests", "테스트 실행")}
          </Button>
          {addButtons}
        </Group>
      ) : (
        <Empty icon={IconChecklist} title={t("No tests yet", "아직 테스트가 없습니다")} action={addButtons}>
          {t(
            "A test is a set of inputs and the outputs you expect. Tests run before each publish.",
            "입력과 기대하는 출력을 저장해 두면 게시할 때마다 확인합니다.",
          )}
        </Empty>
      )}
      <Text size="sm" role="status">
        {run.data && t(`${passed} of ${run.data.length} passed`, `${run.data.length}개 중 ${passed}개 통과`)}
      </Text>
      {tests.map((test, index) => (
        <Paper key={index} withBorder px="sm" py={6}>
          <Group gap={6} wrap="nowrap">
            {run.data?.[index] && <StatusIcon status={run.data[index].passed ? "succeeded" : "failed"} />}
            <Text size="sm" flex={1} truncate>
              {test.name}
            </Text>
            <ActionIcon
              aria-label={t(`Edit ${test.name}`, `${test.name} 편집`)}
              onClick={() => setEditing({ index, test })}
            >
              <IconPencil size={15} />
            </ActionIcon>
            <ActionIcon
              aria-label={t(`Delete ${test.name}`, `${test.name} 삭제`)}
              onClick={() => change(tests.toSpliced(index, 1))}
            >
              <IconTrash size={15} />
            </ActionIcon>
          </Group>
          {run.data?.[index] && <Outcome result={run.data[index]} />}
        </Paper>
      ))}
      {pasting && (
        <PasteTests
          document={document}
          onAdd={(added) => change([...tests, ...added])}
          onClose={() => setPasting(false)}
        />
      )}
      {editing && (
        <TestDialog
          test={editing.test}
          onSave={(test) => change(tests.toSpliced(editing.index, 1, test))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Stack>
  );
}
