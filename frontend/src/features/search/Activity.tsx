import { Progress, Stack, Text } from "@mantine/core";
import { problemText } from "@/api/client";
import type { Problem } from "@/api/types";
import { t } from "@/i18n";
import { ErrorAlert } from "@/ui/states";
import type { Collection } from "./collections";

/** What is going on with the collection as a whole. */
export function Activity({ collection: { download_percent, rebuild, error } }: { collection: Collection }) {
  const retrying = t("It is tried again by itself.", "자동으로 다시 시도합니다.");
  return (
    <>
      <ErrorAlert error={error && `${problemText(error as Problem)} ${retrying}`} />
      {download_percent !== null && (
        <Meter
          percent={download_percent}
          label={t("Fetching the search model (230 MB, once only)", "검색 모델을 받는 중(230MB, 처음 한 번만)")}
        />
      )}
      {rebuild && (
        <Meter
          percent={(100 * rebuild.done) / (rebuild.total || 1)}
          label={t(`Building a new index with ${rebuild.model}`, `${rebuild.model}(으)로 새 색인을 만드는 중`)}
        />
      )}
    </>
  );
}

export function Meter({ label, percent }: { label: string; percent: number }) {
  return (
    <Stack gap={4}>
      <Text size="xs" c="dimmed">
        {label} · {Math.floor(percent)}%
      </Text>
      <Progress value={percent} size="sm" animated aria-label={label} />
    </Stack>
  );
}
