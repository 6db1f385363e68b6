import { Alert } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { problemText } from "@/api/client";
import type { Problem } from "@/api/types";
import { t } from "@/i18n";
import { ErrorAlert } from "@/ui/states";
import type { TestResult } from "./connections";

export function TestOutcome({ result }: { result?: TestResult }) {
  if (!result) return null;
  if (!result.ok) return <ErrorAlert error={problemText(result.error as Problem)} />;
  return (
    <Alert color="teal" icon={<IconCheck size={18} />} p="sm" role="status">
      {t(`It answered in ${result.milliseconds} ms.`, `${result.milliseconds}ms 만에 응답했습니다.`)} {result.detail}
    </Alert>
  );
}
