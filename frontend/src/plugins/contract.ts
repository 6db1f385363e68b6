import type { ComponentType } from "react";
import type { Role } from "@/api/session";
import type { Sample, WorkflowSummary } from "@/api/types";
import type { JsonSchema } from "@/form/schema";
import type { GraphNode, Settings, WorkflowDocument } from "@/graph/document";
import type { Text } from "@/i18n";

type Icon = ComponentType<{ size?: number; stroke?: number }>;

export interface Route {
  path: string;
  /** The router loads it. Under `lazy`, React would show a spinner for at least 300 ms. */
  page: () => Promise<{ default: ComponentType }>;
  /** Needs no login, and has no frame. */
  public?: boolean;
  /** Fills the window, without the navigation. */
  bare?: boolean;
  roles?: Role[];
}

export interface NavItem {
  to: string;
  label: Text;
  icon: Icon;
  /** Workflows are 10, runs 20 and approvals 30. */
  order: number;
  roles?: Role[];
  /** "account" puts it in the user's menu, and "admin" at the foot of the navigation. */
  place?: "main" | "admin" | "account";
  /** A page that the server draws, such as /admin/ops/. */
  external?: boolean;
  badge?: ComponentType;
}

/** A widget draws only its control. The form draws the label, help and error around it. */
export interface WidgetProps {
  /** For the control, so that the label names it. */
  id: string;
  label: string;
  /** The value, or the field's default. */
  value: unknown;
  /** `undefined` leaves the key out, so that the default applies. */
  onChange(value: unknown): void;
  schema: JsonSchema;
  options: Record<string, unknown>;
  /** The other fields of the same object, with their defaults. */
  siblings: Record<string, unknown>;
  /** Dotted, as in a problem's `field`. */
  path: string;
  /** Whether `{{ expressions }}` are evaluated here. */
  expressions: boolean;
  required: boolean;
  invalid: boolean;
  disabled: boolean;
}

export interface Viewer {
  matches(value: unknown): boolean;
  view: ComponentType<{ value: never }>;
}

export interface NodePanelProps {
  workflowId: string;
  node: GraphNode;
  /** Merged into the parameters as one undoable edit. `undefined` removes a key. */
  setParams(changes: Record<string, unknown>): void;
  sample?: Sample;
  /** Run the node, reusing what is unchanged before it. */
  run(): void;
}

export interface NodePanel {
  types: string[];
  place: "above" | "below";
  panel: ComponentType<NodePanelProps>;
}

export interface EditorProps {
  workflow: WorkflowSummary;
  /** The draft, with edits not yet saved. */
  document: WorkflowDocument;
  /** Resolves once the draft is saved. */
  save(): Promise<void>;
  /** Show a run's progress on the canvas. */
  watchRun(runId: string): void;
}

/** A button in the editor's side rail that opens a docked panel. */
export interface EditorPanel {
  id: string;
  title: Text;
  icon: Icon;
  panel: ComponentType<EditorProps>;
  /** Words by which node search offers it, such as "cron". */
  keywords?: string[];
  shown?(document: WorkflowDocument): boolean;
}

export interface SettingsSectionProps {
  workflow: WorkflowSummary;
  settings: Settings;
  onChange(changes: Settings): void;
}

/** The default export of `features/<name>/plugin.tsx`. Wrap its components in `lazy`. */
export interface Plugin {
  routes?: Route[];
  nav?: NavItem[];
  widgets?: Record<string, ComponentType<WidgetProps>>;
  viewers?: Viewer[];
  nodePanels?: NodePanel[];
  editorPanels?: EditorPanel[];
  /** Drawn in the editor's top bar, before Publish. */
  editorActions?: ComponentType<EditorProps>[];
  settingsSections?: { title: Text; section: ComponentType<SettingsSectionProps> }[];
}
