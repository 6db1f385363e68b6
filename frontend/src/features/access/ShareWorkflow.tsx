import type { EditorProps } from "@/plugins";
import { ShareButton } from "@/ui/ShareButton";

export default function ShareWorkflow({ workflow, document }: EditorProps) {
  return <ShareButton kind="workflow" id={workflow.id} name={document.name} />;
}
