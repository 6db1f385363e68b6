import { Button, Group, NumberInput, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { t } from "@/i18n";
import { Disclosure } from "@/ui/Disclosure";
import { ErrorAlert } from "@/ui/states";
import { inputOf, kindLabels, SERVERS, type Server, type ServerInput } from "./servers";
import { rowsOf, splitRows, VariableRows } from "./VariableRows";

const NEW: ServerInput = {
  name: "",
  kind: "playwright",
  target: "",
  variables: {},
  secrets: {},
  allowed_tools: null,
  max_model_chars: 200_000,
  idle_seconds: 300,
};

function explain(kind: Server["kind"]): { help: string; example: string } {
  return {
    playwright: {
      help: t(
        "A headless browser of its own for each run. It needs Node.js and Chromium on the server, and cannot reach private addresses.",
        "실행마다 따로 열리는 헤드리스 브라우저입니다. 서버에 Node.js와 Chromium이 필요하며 내부 주소에는 접근할 수 없습니다.",
      ),
      example: t("Leave empty for the default", "비워 두면 기본값을 씁니다"),
    },
    stdio: {
      help: t(
        "A program that XGEN starts on its own machine. Add only programs that you trust.",
        "XGEN이 같은 컴퓨터에서 실행하는 프로그램입니다. 신뢰하는 프로그램만 추가하세요.",
      ),
      example: "npx -y @modelcontextprotocol/server-everything",
    },
    http: {
      help: t("A server that speaks streamable HTTP.", "Streamable HTTP를 쓰는 서버입니다."),
      example: "https://mcp.example.com/mcp",
    },
  }[kind];
}

export function ServerForm({ server, onSaved }: { server?: Server; onSaved(): void }) {
  const [input, change] = useSetState(server ? inputOf(server) : NEW);
  const [rows, setRows] = useState(rowsOf(input));
  const { kind } = input;
  const name = input.name || (!server && kind === "playwright" ? "browser" : "");
  const cache = useQueryClient();
  const save = useMutation({
    mutationFn() {
      const body = { ...input, name: name.trim(), ...splitRows(rows) };
      return server ? api.put(`${SERVERS}/${server.id}`, body) : api.post(SERVERS, body);
    },
    onSuccess: () => cache.invalidateQueries({ queryKey: [SERVERS] }).then(onSaved),
    meta: { quiet: true },
  });

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <Stack>
        {!server && (
          <SegmentedControl
            value={kind}
            data={(["playwright", "stdio", "http"] as const).map((value) => ({ value, label: kindLabels()[value] }))}
            onChange={(value) => change({ kind: value })}
          />
        )}
        <Text size="sm" c="dimmed">
          {explain(kind).help}
        </Text>
        <TextInput
          label={t("Name", "이름")}
          description={t("Workflows refer to it by this name.", "워크플로는 이 이름으로 서버를 찾습니다.")}
          required={!name}
          placeholder={name}
          maxLength={100}
          value={input.name}
          onChange={(event) => change({ name: event.currentTarget.value })}
        />
        <TextInput
          label={kind === "http" ? t("Address", "주소") : t("Command line", "명령줄")}
          placeholder={explain(kind).example}
          required={kind !== "playwright"}
          spellCheck={false}
          value={input.target}
          onChange={(event) => change({ target: event.currentTarget.value })}
        />
        <VariableRows
          label={kind === "http" ? t("Headers", "헤더") : t("Environment variables", "환경 변수")}
          rows={rows}
          onChange={setRows}
        />
        <Disclosure title={t("More options", "추가 옵션")}>
          <Group grow align="flex-end">
            <NumberInput
              label={t("Most characters given to a model", "모델에 전달할 최대 글자 수")}
              min={100}
              allowDecimal={false}
              thousandSeparator=","
              value={input.max_model_chars}
              onChange={(value) => change({ max_model_chars: Number(value) })}
            />
            <NumberInput
              label={t("Seconds idle before it stops", "미사용 시 종료까지의 시간(초)")}
              min={1}
              allowDecimal={false}
              value={input.idle_seconds}
              onChange={(value) => change({ idle_seconds: Number(value) })}
            />
          </Group>
        </Disclosure>
        <ErrorAlert error={save.error} />
        {save.isPending && kind !== "http" && (
          <Text size="sm" c="dimmed" role="status">
            {t(
              "Starting it. The first time, a download may take a minute.",
              "시작하는 중입니다. 처음에는 내려받느라 1분쯤 걸릴 수 있습니다.",
            )}
          </Text>
        )}
        <Button type="submit" loading={save.isPending}>
          {t("Connect and save", "연결하고 저장")}
        </Button>
      </Stack>
    </form>
  );
}
