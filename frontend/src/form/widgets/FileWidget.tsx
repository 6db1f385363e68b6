import { CloseButton, Progress, Text } from "@mantine/core";
import { IconFile, IconUpload } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, upload } from "@/api/client";
import { asText } from "@/api/json";
import { isFile, type FileHandle } from "@/api/types";
import { t } from "@/i18n";
import { formatBytes } from "@/i18n/format";
import type { WidgetProps } from "@/plugins";
import { useLatest } from "@/ui/useLatest";

/** Its value is the id of an uploaded file. */
export function FileWidget({ id, value, onChange, invalid, disabled }: WidgetProps) {
  const fileId = isFile(value) ? value.id : asText(value);
  const [progress, setProgress] = useState(0);
  // Other fields may have been edited while the file was on its way.
  const change = useLatest(onChange);
  const stored = useQuery({
    queryKey: ["file", fileId],
    queryFn: () => api.get<FileHandle>(`/files/${encodeURIComponent(fileId)}`),
    enabled: fileId !== "",
    staleTime: Infinity,
  });
  const sending = useMutation({
    mutationKey: ["upload"],
    mutationFn: (file: File) => upload(file, { onProgress: setProgress }),
    onSuccess: (file) => change(file.id),
  });

  return (
    <div className="file-box" data-invalid={invalid || stored.isError || undefined}>
      <input
        id={id}
        type="file"
        title=""
        disabled={disabled}
        onChange={(event) => {
          const file = event.currentTarget.files?.[0];
          if (file) sending.mutate(file);
          event.currentTarget.value = "";
        }}
      />
      {stored.data ? <IconFile size={18} /> : <IconUpload size={18} />}
      {sending.isPending ? (
        <Progress flex={1} value={progress * 100} aria-label={t("Uploading", "올리는 중")} />
      ) : (
        <Text flex={1} size="sm" truncate c={stored.data ? undefined : "dimmed"}>
          {stored.data
            ? `${stored.data.name} · ${formatBytes(stored.data.size)}`
            : stored.isError
              ? t("The file is gone. Choose it again.", "파일이 없습니다. 다시 선택하세요.")
              : t("Choose a file, or drop it here", "파일을 선택하거나 여기에 놓으세요")}
        </Text>
      )}
      {fileId && !disabled && (
        <CloseButton size="sm" aria-label={t("Remove the file", "파일 빼기")} onClick={() => onChange(undefined)} />
      )}
    </div>
  );
}
