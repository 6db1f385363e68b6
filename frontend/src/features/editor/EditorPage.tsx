import "./editor.css";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { Navigate, useParams } from "react-router";
import { ApiError } from "@/api/client";
import { catalogueQuery } from "@/api/queries";
import { useUser } from "@/api/session";
import { indexTypes } from "@/graph/document";
import { DeadEnd, Loading } from "@/ui/states";
import { EditorContext, openEditor } from "./store/editor";
import { Workspace } from "./Workspace";

export default function EditorPage() {
  const id = useParams().id!;
  const user = useUser();
  const queries = useQueryClient();
  const { data: editor, error } = useQuery({
    queryKey: ["editor", id],
    queryFn: () =>
      openEditor(
        id,
        queries.ensureQueryData(catalogueQuery).then(({ nodes }) => indexTypes(nodes)),
        user.id,
      ),
    gcTime: 0,
    staleTime: "static",
    structuralSharing: false,
  });

  const onlyRuns = editor
    ? !editor.store.getState().workflow.can_edit
    : error instanceof ApiError && error.status === 403;
  if (onlyRuns) return <Navigate replace to={`/workflows/${id}/form`} />;
  if (error) return <DeadEnd title={error.message} />;
  if (!editor) return <Loading />;
  return (
    <EditorContext value={editor} key={id}>
      <ReactFlowProvider>
        <Workspace />
      </ReactFlowProvider>
    </EditorContext>
  );
}
