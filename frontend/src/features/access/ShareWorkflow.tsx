import type { EditorProps } from "@/plugins";
import { ShareButton } from "@/ui/ShareButton";

export default function ShareWorkflow({ workflow, document }: EditorProps) {
  return <ShareButton size="xs" kind="workflow" id={workflow.id} name={document.name} />;
}
