export { FileWidget } from "./FileWidget";
export { KeyValueWidget, ListWidget, ObjectWidget } from "./nested";
export { DateTimeWidget, NumberWidget, PasswordWidget, SelectWidget, SwitchWidget } from "./simple";
export { JsonWidget, TextareaWidget, TextWidget } from "./text";
