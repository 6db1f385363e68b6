import { Button, FileButton, Stack, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useState } from "react";
import { upload } from "@/api/client";
import { t } from "@/i18n";
import { notifyError } from "@/ui/notify";
import { Meter } from "./Activity";
import { pathOf, useRefresh } from "./collections";
import "./search.css";

export function Uploader({ collectionId }: { collectionId: string }) {
  const [sending, setSending] = useState<{ name: string; percent: number }>();
  const [over, setOver] = useState(false);
  const refresh = useRefresh();

  async function send(files: File[]) {
    for (const [place, file] of files.entries()) {
      const onProgress = (fraction: number) =>
        setSending({ name: file.name, percent: (100 * (place + fraction)) / files.length });
      onProgress(0);
      await upload(file, { path: pathOf(collectionId, "files"), onProgress }).catch((error: Error) =>
        notifyError(`${file.name}: ${error.message}`),
      );
      void refresh();
    }
    setSending(undefined);
  }

  return (
    <Stack
      className="document-drop"
      data-over={over || undefined}
      gap="xs"
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        void send([...event.dataTransfer.files]);
      }}
    >
      <FileButton key={String(!sending)} multiple onChange={send}>
        {(props) => (
          <Button {...props} variant="light" mx="auto" leftSection={<IconUpload size={16} />}>
            {t("Add documents", "문서 추가")}
          </Button>
        )}
      </FileButton>
      <Text size="xs" c="dimmed" ta="center">
        {t(
          "Or drop them here: PDF, DOCX, HWPX, PPTX, HTML, Markdown or text. A file replaces the document of the same name.",
          "PDF, DOCX, HWPX, PPTX, HTML, 마크다운, 텍스트 파일을 끌어다 놓아도 됩니다. 이름이 같은 문서는 교체됩니다.",
        )}
      </Text>
      {sending && <Meter label={sending.name} percent={sending.percent} />}
    </Stack>
  );
}
