import { Button, Group, Text, TextInput } from "@mantine/core";
import { IconFileStar } from "@tabler/icons-react";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { FILES } from "@/features/tables/named";
import { t } from "@/i18n";
import type { NodePanelProps } from "@/plugins";
import { useEditor } from "../store/editor";

/** Turns a node's uploaded file into a named one, for a workflow that gets a new file each week. */
export default function MakeReplaceable({ node }: NodePanelProps) {
  const editor = useEditor();
  const queries = useQueryClient();
  const [name, setName] = useState<string>();
  const { file } = node.params;
  const keep = useMutation({
    mutationFn: () => api.post<{ name: string }>(FILES, { name, file }),
    onSuccess(named) {
      void queries.invalidateQueries({ queryKey: [FILES] });
      editor.readNamedFile(node.id, named.name);
    },
  });
  if (typeof file !== "string" || !file || file.includes("{{")) return null;
  if (name === undefined) {
    return (
      <Button
        variant="subtle"
        size="compact-xs"
        w="fit-content"
        leftSection={<IconFileStar size={14} />}
        onClick={() => setName(node.title?.replace(/(.)\.\w+$/, "$1") ?? "")}
      >
        {t("Make the file replaceable", "교체할 수 있는 파일로 만들기")}
      </Button>
    );
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        keep.mutate();
      }}
    >
      <Group gap={6} wrap="nowrap" align="flex-end">
        <TextInput
          autoFocus
          flex={1}
          maxLength={200}
          label={t("Name on the Data page", "데이터 페이지에 보일 이름")}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Button type="submit" variant="default" disabled={!name.trim()} loading={keep.isPending}>
          {t("Save", "저장")}
        </Button>
      </Group>
      <Text size="xs" c="dimmed" mt={4}>
        {t(
          "Replace it there, and the next run reads the new file without any edit here.",
          "그곳에서 파일을 교체하면 워크플로를 고치지 않아도 다음 실행부터 새 파일을 읽습니다.",
        )}
      </Text>
    </form>
  );
}
