import { Button, Image, Stack } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { fileUrl } from "@/api/client";
import type { FileHandle } from "@/api/types";
import { formatBytes } from "@/i18n/format";

export function FileView({ file }: { file: FileHandle }) {
  return (
    <Stack gap="xs" align="flex-start">
      {file.content_type?.startsWith("image/") && (
        <Image src={fileUrl(file.id)} alt={file.name} radius="sm" w="auto" maw="100%" mah={480} fit="contain" />
      )}
      <Button
        component="a"
        href={fileUrl(file.id)}
        download={file.name}
        variant="default"
        size="xs"
        maw="100%"
        leftSection={<IconDownload size={14} />}
      >
        {file.name} · {formatBytes(file.size)}
      </Button>
    </Stack>
  );
}
