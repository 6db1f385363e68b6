import { Button, Stack } from "@mantine/core";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { ApiError } from "@/api/client";
import { SchemaForm } from "@/form/SchemaForm";
import { inputsSchema, inputValues, type Input } from "@/graph/inputs";
import { t } from "@/i18n";
import { ErrorAlert } from "@/ui/states";

interface Props {
  inputs: Input[];
  initial?: Record<string, unknown>;
  onSubmit(values: Record<string, unknown>): Promise<unknown>;
  action?: string;
  /** More fields, above the button. */
  children?: ReactNode;
}

/** Asks for a run's inputs, and shows each refusal under its field. */
export function InputsForm({ inputs, initial = {}, onSubmit, action = t("Run", "실행"), children }: Props) {
  const [values, setValues] = useState(initial);
  const schema = useMemo(() => inputsSchema(inputs), [inputs]);
  const uploading = useIsMutating({ mutationKey: ["upload"] }) > 0;
  const submit = useMutation({ mutationFn: () => onSubmit(inputValues(inputs, values)), meta: { quiet: true } });
  const { error } = submit;
  const refusals = error instanceof ApiError ? (error.problems.length ? error.problems : [error.problem]) : [];
  const problems = refusals.filter(({ field, node }) => !node && inputs.some(({ name }) => name === field));

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate();
      }}
    >
      <Stack gap="md">
        {inputs.length > 0 && (
          <SchemaForm schema={schema} value={values} onChange={setValues} problems={problems} expressions={false} />
        )}
        {children}
        <ErrorAlert error={problems.length ? null : error} />
        <Button type="submit" loading={submit.isPending || uploading} style={{ alignSelf: "flex-start" }} miw={96}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}
