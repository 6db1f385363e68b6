import { lazy, type ComponentType } from "react";
import type { Plugin, WidgetProps } from "@/plugins";

const load = () => import("@/form/widgets");
type Widgets = Awaited<ReturnType<typeof load>>;

function widget(name: keyof Widgets): ComponentType<WidgetProps> {
  return lazy(async () => ({ default: (await load())[name] }));
}

export default {
  widgets: {
    text: widget("TextWidget"),
    textarea: widget("TextareaWidget"),
    code: widget("CodeWidget"),
    sql: widget("SqlWidget"),
    formula: widget("FormulaWidget"),
    condition: lazy(() => import("@/form/widgets/ConditionWidget")),
    column: widget("ColumnWidget"),
    columns: widget("ColumnsWidget"),
    tags: widget("TagsWidget"),
    users: widget("UsersWidget"),
    workflow: widget("WorkflowWidget"),
    expression: widget("ExpressionWidget"),
    json: widget("JsonWidget"),
    password: widget("PasswordWidget"),
    number: widget("NumberWidget"),
    switch: widget("SwitchWidget"),
    select: widget("SelectWidget"),
    datetime: widget("DateTimeWidget"),
    file: widget("FileWidget"),
    list: widget("ListWidget"),
    object: widget("ObjectWidget"),
    key_value: widget("KeyValueWidget"),
  },
} satisfies Plugin;
