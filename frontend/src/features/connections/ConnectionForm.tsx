import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState, type FormEvent } from "react";
import { api, ApiError } from "@/api/client";
import type { JsonSchema } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import { t, tx } from "@/i18n";
import { ErrorAlert } from "@/ui/states";
import { CONNECTIONS, type Connection, type Kind, type TestResult } from "./connections";
import { bodyOf, formOf } from "./draft";
import { TestOutcome } from "./TestOutcome";

interface Props {
  kind: Kind;
  name: string;
  saved?: Connection;
  onSaved(connection: Connection): void;
}

export function ConnectionForm({ kind, name, saved, onSaved }: Props) {
  const [found, setFound] = useState<TestResult["suggestions"]>();
  const form = useMemo(() => formOf(kind.form as JsonSchema, saved?.secrets_set ?? [], found), [kind, saved, found]);
  const [values, setValues] = useState<Record<string, unknown>>({
    ...saved?.settings,
    name,
    ...(saved?.rate_limit && { rate_limit: saved.rate_limit }),
  });
  const cache = useQueryClient();
  const path = saved ? `${CONNECTIONS}/${saved.id}` : CONNECTIONS;
  const body = () => ({ ...bodyOf(form, values), kind: kind.kind, name: values.name ?? "" });
  const test = useMutation({
    mutationFn: () => api.post<TestResult>(`${path}/test`, body()),
    onSuccess({ suggestions = {} }) {
      setFound(suggestions);
      const only = Object.entries(suggestions).filter(([, all]) => all.length === 1);
      setValues((now) => only.reduce((next, [field, [one]]) => ({ ...next, [field]: next[field] || one }), now));
    },
    meta: { quiet: true },
  });
  const save = useMutation({
    mutationFn: () => (saved ? api.patch : api.post)<Connection>(path, body()),
    async onSuccess(connection) {
      await cache.invalidateQueries({ queryKey: [CONNECTIONS] });
      onSaved(connection);
    },
    meta: { quiet: true },
  });

  const error = save.error ?? test.error;
  const reported = error instanceof ApiError ? error.problem : undefined;
  const problem = reported?.field && reported.field.split(".")[0] in form.properties! ? reported : undefined;
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!problem?.field) return;
    root.current?.querySelector(`[data-field="${CSS.escape(problem.field)}"]`)?.scrollIntoView({ block: "center" });
  }, [problem]);
  const forget = () => [test, save].forEach((request) => request.reset());
  const submit = (event: FormEvent) => {
    event.preventDefault();
    event.stopPropagation(); // the dialog may have been opened from another form
    forget();
    save.mutate();
  };

  return (
    <Stack ref={root} component="form" onSubmit={submit}>
      <Text size="sm" c="dimmed">
        {tx(kind.description)}{" "}
        {t(
          "Secrets are stored encrypted and never shown again.",
          "비밀 값은 암호화해 저장하며 다시 표시하지 않습니다.",
        )}
      </Text>
      <SchemaForm
        schema={form}
        value={values}
        onChange={(next) => {
          setValues(next);
          if (!save.isPending) forget();
        }}
        problems={problem && [problem]}
        expressions={false}
      />
      <Stack pos="sticky" bottom={0} py="sm" mb={-12} gap="sm" bg="var(--mantine-color-body)" style={{ zIndex: 3 }}>
        <ErrorAlert error={problem ? null : error} />
        <TestOutcome result={test.data} />
        <Group justify="flex-end" gap="xs">
          <Button
            variant="default"
            loading={test.isPending}
            onClick={() => {
              forget();
              test.mutate();
            }}
          >
            {t("Test", "테스트")}
          </Button>
          <Button type="submit" loading={save.isPending}>
            {t("Save", "저장")}
          </Button>
        </Group>
      </Stack>
    </Stack>
  );
}
