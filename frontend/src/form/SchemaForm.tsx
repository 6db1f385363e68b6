import { useMemo } from "react";
import type { Problem } from "@/api/types";
import { Fields } from "./Fields";
import { resolve, type JsonSchema } from "./schema";
import { FormContext, useNodeScope } from "./scope";

interface Props {
  /** The JSON schema of an object, with or without `x-ui`. */
  schema: JsonSchema;
  value: Record<string, unknown>;
  /** A field left blank has no key. */
  onChange(value: Record<string, unknown>): void;
  /** Each shows under the field that its dotted `field` names. */
  problems?: Problem[];
  /** What the problems' paths start with, when this form is a widget within another. */
  path?: string;
  /** By default, on inside the editor's inspector and off elsewhere. */
  expressions?: boolean;
  disabled?: boolean;
}

const NONE: Problem[] = [];

export function SchemaForm({ schema, problems = NONE, disabled = false, path = "", expressions, ...rest }: Props) {
  const inEditor = useNodeScope() !== null;
  const form = useMemo(() => ({ root: schema, problems, disabled }), [schema, problems, disabled]);
  return (
    <FormContext value={form}>
      <Fields {...rest} schema={resolve(schema, schema)} path={path} expressions={expressions ?? inEditor} />
    </FormContext>
  );
}
