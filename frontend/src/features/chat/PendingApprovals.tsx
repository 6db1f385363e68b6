import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { toJson } from "@/api/json";
import type { Approval, Page } from "@/api/types";
import { t } from "@/i18n";

export function PendingApprovals({ run }: { run: string }) {
  const pending = useQuery({
    queryKey: ["/approvals", { run }],
    queryFn: () => api.get<Page<Approval>>("/approvals", { run, outcome: "pending" }),
    gcTime: 0,
    refetchOnMount: "always",
  });
  const decide = useMutation({
    mutationFn: ({ id, approve }: { id: string; approve: boolean }) => api.post(`/approvals/${id}/decide`, { approve }),
    onSettled: () => pending.refetch(),
  });

  return pending.data?.items.map(({ id, title, message, details, approvers, can_decide }) => (
    <Stack key={id} className="chat-approval" gap={8} role="group" aria-label={t("Approval", "승인")}>
      <Text size="sm" fw={600}>
        {t(`Needs approval: ${title}`, `승인 필요: ${title}`)}
      </Text>
      {message && <div className="plain-text">{message}</div>}
      {details != null && <pre className="plain-text">{toJson(details, 2)}</pre>}
      {can_decide ? (
        <Group gap="xs">
          <Button size="xs" disabled={decide.isPending} onClick={() => decide.mutate({ id, approve: true })}>
            {t("Approve", "승인")}
          </Button>
          <Button
            size="xs"
            variant="default"
            disabled={decide.isPending}
            onClick={() => decide.mutate({ id, approve: false })}
          >
            {t("Reject", "거절")}
          </Button>
        </Group>
      ) : (
        <Text size="sm">{t(`Waiting for ${approvers.join(", ")}`, `${approvers.join(", ")}의 승인을 기다립니다`)}</Text>
      )}
    </Stack>
  ));
}
