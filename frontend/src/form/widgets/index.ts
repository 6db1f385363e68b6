export { ColumnsWidget, ColumnWidget } from "./columns";
export { FileWidget } from "./FileWidget";
export { KeyValueWidget, ListWidget, ObjectWidget } from "./nested";
export { TagsWidget, UsersWidget, WorkflowWidget } from "./pickers";
export { DateTimeWidget, NumberWidget, PasswordWidget, SelectWidget, SwitchWidget } from "./simple";
export { CodeWidget, ExpressionWidget, FormulaWidget, JsonWidget, SqlWidget, TextareaWidget, TextWidget } from "./text";
