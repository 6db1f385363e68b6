import { SegmentedControl } from "@mantine/core";
import { IconInbox } from "@tabler/icons-react";
import { useState } from "react";
import { usePaged } from "@/api/queries";
import type { Approval } from "@/api/types";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, LoadMore } from "@/ui/states";
import { ApprovalCard } from "./ApprovalCard";

export default function ApprovalsPage() {
  const [outcome, setOutcome] = useState("pending");
  const list = usePaged<Approval>("/approvals", outcome === "all" ? {} : { outcome });
  const filters = [
    { value: "pending", label: t("Waiting", "대기 중") },
    { value: "all", label: t("All", "전체") },
  ];
  return (
    <Page
      title={t("Approvals", "승인함")}
      actions={<SegmentedControl size="xs" data={filters} value={outcome} onChange={setOutcome} />}
    >
      <ErrorAlert error={list.error} />
      {list.items.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      {list.isSuccess && !list.items.length && (
        <Empty icon={IconInbox} title={t("Nothing waits for a decision", "기다리는 승인이 없습니다")}>
          {t(
            "Add an Approval node to a workflow, and its runs will ask here.",
            "워크플로에 승인 노드를 넣으면 여기에서 승인을 요청합니다.",
          )}
        </Empty>
      )}
      <LoadMore list={list} />
    </Page>
  );
}
