import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";

/** How long the runs of a workflow, or of any, are kept. */
export function Retention({ workflow }: { workflow?: string | null }) {
  const { data } = useQuery({
    queryKey: ["/retention", workflow],
    queryFn: () => api.get<Schemas["RetentionOut"]>("/retention", { workflow }),
  });
  if (!data) return null;
  const days = `${data.days} ${data.days === 1 ? "day" : "days"}`;
  return (
    <Text size="xs" c="dimmed" px={8} mb={6}>
      {data.own
        ? t(`This workflow keeps its runs for ${days}.`, `이 워크플로의 실행 기록은 ${data.days}일간 보관됩니다.`)
        : t(
            `Runs are kept for ${days}, or less if storage fills up, unless a workflow sets its own period.`,
            `워크플로에 따로 정하지 않으면 실행 기록은 ${data.days}일간 보관되고, 저장 공간이 차면 더 일찍 지워집니다.`,
          )}
    </Text>
  );
}
