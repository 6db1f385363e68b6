import { Stack } from "@mantine/core";
import { useContext } from "react";
import { t } from "@/i18n";
import { Disclosure } from "@/ui/Disclosure";
import { Field } from "./Field";
import { isShown, titleOf, withDefaults, withKey, type JsonSchema } from "./schema";
import { FormContext } from "./scope";

interface Props {
  schema: JsonSchema;
  value: Record<string, unknown>;
  onChange(value: Record<string, unknown>): void;
  path: string;
  expressions: boolean;
}

/** The fields of one object, with the advanced ones folded away. */
export function Fields({ schema, value, onChange, path, expressions }: Props) {
  const { problems } = useContext(FormContext);
  const siblings = withDefaults(schema, value);
  const pathOf = (name: string) => (path ? `${path}.${name}` : name);
  const shown = Object.entries(schema.properties ?? {}).filter(([, field]) => isShown(field, siblings));
  const advanced = shown.filter(([, field]) => field["x-ui"]?.advanced);
  const hidesProblem = advanced.some(([name]) => problems.some(({ field }) => field?.startsWith(pathOf(name))));
  const changed = advanced.filter(([name]) => name in value).length;

  const draw = ([name, field]: [string, JsonSchema]) => (
    <Field
      key={name}
      label={titleOf(field, name)}
      schema={field}
      value={value[name]}
      onChange={(next) => onChange(withKey(value, name, next))}
      path={pathOf(name)}
      siblings={siblings}
      required={schema.required?.includes(name)}
      expressions={expressions}
    />
  );

  return (
    <Stack gap={path ? 8 : 14}>
      {shown.filter((entry) => !advanced.includes(entry)).map(draw)}
      {advanced.length > 0 && (
        <Disclosure title={t("More options", "추가 옵션") + (changed ? ` (${changed})` : "")} reveal={hidesProblem}>
          <Stack gap={14}>{advanced.map(draw)}</Stack>
        </Disclosure>
      )}
    </Stack>
  );
}
