import { ActionIcon, Input, Skeleton, Tooltip } from "@mantine/core";
import { IconBraces } from "@tabler/icons-react";
import { Suspense, useContext, useId, useState } from "react";
import { problemText } from "@/api/client";
import { t } from "@/i18n";
import { widgetNamed, type WidgetProps } from "@/plugins";
import { helpOf, resolve, widgetByType, type JsonSchema } from "./schema";
import { FormContext } from "./scope";

export interface FieldProps extends Pick<WidgetProps, "label" | "value" | "onChange" | "path" | "expressions"> {
  schema: JsonSchema;
  siblings?: Record<string, unknown>;
  required?: boolean;
  /** The label is for screen readers only, as in a list's rows. */
  unlabelled?: boolean;
}

// These take expressions as they are typed. Any other is swapped for an expression box to hold one.
const TEXTUAL = new Set(["text", "textarea", "code", "sql", "formula", "condition", "expression", "json"]);
// An id is nothing to build an expression on, so the box starts empty.
const HOLDS_ID = new Set(["file", "workflow"]);
const NESTING = new Set(["list", "object", "key_value"]);

/** One value of a form: its label, its widget and its problems. */
export function Field({ schema: declared, siblings = {}, required = false, unlabelled, ...props }: FieldProps) {
  const { root, problems, disabled } = useContext(FormContext);
  const id = useId();
  const [wantsExpression, setWantsExpression] = useState(false);
  const schema = resolve(declared, root);
  const ui = schema["x-ui"] ?? {};
  const name = ui.widget && widgetNamed(ui.widget) ? ui.widget : widgetByType(schema);
  const expressions = props.expressions && ui.embed !== "off";
  const switchable = expressions && !TEXTUAL.has(name);
  const holdsExpression = typeof props.value === "string" && props.value.includes("{{");
  const asExpression = switchable && (wantsExpression || holdsExpression);
  const Widget = widgetNamed(asExpression ? "expression" : name)!;

  const nests = NESTING.has(name) && !asExpression;
  const errors = problems
    .filter(({ field }) => field === props.path || (!nests && field?.startsWith(`${props.path}.`)))
    .map(problemText);
  const toggleLabel = asExpression
    ? t("Use a fixed value", "고정 값 사용")
    : t("Use data from an earlier node", "앞 노드의 데이터 사용");

  return (
    <div className="field" data-field={props.path} data-widget={asExpression ? "expression" : name}>
      <div className={unlabelled ? "visually-hidden" : "field-head"}>
        <Input.Label htmlFor={id} id={`${id}-label`} required={required}>
          {props.label}
        </Input.Label>
        {switchable && !unlabelled && !disabled && (
          <Tooltip label={toggleLabel}>
            <ActionIcon
              className="field-toggle"
              size="xs"
              variant={asExpression ? "light" : "subtle"}
              color={asExpression ? "brand" : "gray"}
              aria-label={toggleLabel}
              aria-pressed={asExpression}
              onClick={() => {
                if (holdsExpression || (!asExpression && HOLDS_ID.has(name))) props.onChange(undefined);
                setWantsExpression(!asExpression);
              }}
            >
              <IconBraces size={14} />
            </ActionIcon>
          </Tooltip>
        )}
      </div>
      <Suspense fallback={<Skeleton h={36} />}>
        <Widget
          {...props}
          id={id}
          value={props.value === undefined ? schema.default : props.value}
          schema={schema}
          options={ui.options ?? {}}
          siblings={siblings}
          expressions={expressions}
          required={required}
          invalid={errors.length > 0}
          disabled={disabled}
        />
      </Suspense>
      {errors.length > 0 && <div className="field-error">{errors.join(" ")}</div>}
      {!unlabelled && helpOf(schema) && <div className="field-help">{helpOf(schema)}</div>}
    </div>
  );
}
