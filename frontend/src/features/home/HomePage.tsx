import "./home.css";
import { Button, FileButton } from "@mantine/core";
import { IconFileImport, IconFileSpreadsheet, IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { BUILDERS, useUser } from "@/api/session";
import type { Workflow } from "@/api/types";
import type { Arrival } from "@/features/editor/Workspace";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Templates } from "./Templates";
import { createBlank, importWorkflow } from "./workflowFiles";
import { WorkflowList } from "./WorkflowList";

export default function HomePage() {
  const builds = BUILDERS.includes(useUser().role);
  const navigate = useNavigate();
  const open = useMutation({
    mutationFn: ({ made }: { made: Promise<Workflow>; arrival?: Arrival }) => made,
    onSuccess: ({ id }, { arrival }) => navigate(`/workflows/${id}`, { state: arrival }),
  });
  const title = t("Workflows", "워크플로");
  if (!builds) {
    return (
      <Page title={title}>
        <WorkflowList builds={false} />
      </Page>
    );
  }

  const actions = (
    <FileButton
      accept=".json"
      onChange={(file) => file && open.mutate({ made: importWorkflow(file) })}
      inputProps={{ "aria-label": t("Workflow file", "워크플로 파일") }}
    >
      {(props) => (
        <Button {...props} variant="default" size="xs" leftSection={<IconFileImport size={15} />}>
          {t("Import", "가져오기")}
        </Button>
      )}
    </FileButton>
  );
  return (
    <Page title={title} actions={actions}>
      <div className="starters">
        <label className="tile starter" data-drop>
          <input
            type="file"
            title=""
            multiple
            onChange={({ currentTarget }) => {
              const files = [...(currentTarget.files ?? [])];
              if (files.length)
                open.mutate({
                  made: createBlank(files[0].name.replace(/(.)\.\w+$/, "$1").slice(0, 200)),
                  arrival: { files },
                });
            }}
          />
          <span className="empty-icon">
            <IconFileSpreadsheet size={22} stroke={1.6} />
          </span>
          <span>
            <b>{t("Start from a spreadsheet", "스프레드시트로 시작")}</b>
            <span className="tile-text">
              {t("Drop an Excel or CSV file here, or choose one.", "엑셀이나 CSV 파일을 여기에 놓거나 선택하세요.")}
            </span>
          </span>
        </label>
        <button className="tile starter" disabled={open.isPending} onClick={() => open.mutate({ made: createBlank() })}>
          <span className="empty-icon">
            <IconPlus size={22} stroke={1.6} />
          </span>
          <span>
            <b>{t("Blank canvas", "빈 캔버스")}</b>
            <span className="tile-text">{t("Draw a workflow step by step.", "워크플로를 한 단계씩 그립니다.")}</span>
          </span>
        </button>
      </div>
      <WorkflowList builds />
      <Templates onUse={(made) => open.mutate({ made })} />
    </Page>
  );
}
