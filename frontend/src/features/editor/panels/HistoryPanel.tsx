import { useStore } from "zustand";
import { RunList } from "@/features/runs/RunList";
import type { EditorProps } from "@/plugins";
import { useEditor } from "../store/editor";

export default function HistoryPanel({ workflow }: EditorProps) {
  const latest = useStore(useEditor().live, (state) => state.run?.id);
  return <RunList key={latest} workflow={workflow.id} />;
}
