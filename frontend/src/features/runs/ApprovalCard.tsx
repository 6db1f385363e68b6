import { Anchor, Button, Group, Paper, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import type { Approval } from "@/api/types";
import { t, tx } from "@/i18n";
import { formatAgo, formatTime } from "@/i18n/format";
import { Markdown } from "@/ui/Markdown";
import { ValueView } from "@/ui/value/ValueView";

const OUTCOMES = {
  pending: ["Waiting for", "승인 대기"],
  approved: ["Approved by", "승인"],
  rejected: ["Rejected by", "반려"],
  timeout: ["Not decided in time by", "기한 만료"],
  cancelled: ["The run was stopped", "실행이 중단됨"],
} as const;

function Decide({ id }: { id: string }) {
  const queries = useQueryClient();
  const [comment, setComment] = useState("");
  const decide = useMutation({
    mutationFn: (approve: boolean) => api.post(`/approvals/${id}/decide`, { approve, comment }),
    onSettled: () => queries.invalidateQueries({ queryKey: ["/approvals"] }),
  });
  const label = t("Comment (optional)", "의견(선택)");
  return (
    <Group gap="xs">
      <TextInput
        flex={1}
        miw={160}
        aria-label={label}
        placeholder={label}
        value={comment}
        onChange={(event) => setComment(event.currentTarget.value)}
      />
      <Button variant="default" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
        {t("Reject", "반려")}
      </Button>
      <Button disabled={decide.isPending} onClick={() => decide.mutate(true)}>
        {t("Approve", "승인")}
      </Button>
    </Group>
  );
}

/** `brief` leaves out what the approver was shown. */
export function ApprovalCard({ approval, brief }: { approval: Approval; brief?: boolean }) {
  const { outcome, expires_at, details } = approval;
  const who = ["pending", "timeout"].includes(outcome) ? approval.approvers.join(", ") : approval.decided_by;
  const facts = [
    approval.decided_at ? formatTime(approval.decided_at) : formatAgo(approval.created_at),
    [tx(OUTCOMES[outcome]), who].filter(Boolean).join(t(" ", ": ")),
    outcome === "pending" && expires_at && `${t("expires", "만료")} ${formatTime(expires_at)}`,
    approval.comment && `“${approval.comment}”`,
  ];
  return (
    <Paper withBorder p={brief ? "xs" : "md"} component="article" aria-label={approval.title}>
      <Stack gap="sm">
        <div>
          <Text fw={600}>{approval.title}</Text>
          <Text size="xs" c="dimmed">
            {approval.can_open_run && !brief ? (
              <Anchor component={Link} to={`/runs/${approval.run}`} inherit underline="always">
                {approval.workflow_name}
              </Anchor>
            ) : (
              approval.workflow_name
            )}
            {` · ${facts.filter(Boolean).join(" · ")}`}
          </Text>
        </div>
        {!brief && approval.message && <Markdown>{approval.message}</Markdown>}
        {!brief && (details ?? "") !== "" && <ValueView value={details} />}
        {approval.can_decide && <Decide id={approval.id} />}
      </Stack>
    </Paper>
  );
}
