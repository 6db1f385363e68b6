import { Button, Divider, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "@/api/client";
import { t } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { notify } from "@/ui/notify";
import { pathOf, useRefresh, type Collection } from "./collections";
import { ModelFields } from "./ModelFields";

export function CollectionSettings({ collection }: { collection: Collection }) {
  const { id, can_manage } = collection;
  const latest = collection.rebuild ?? collection;
  const chosen = { connection: latest.connection, model: latest.connection && latest.model };
  const [name, setName] = useState(collection.name);
  const [description, setDescription] = useState(collection.description);
  const [model, setModel] = useState(chosen);
  const refresh = useRefresh();
  const navigate = useNavigate();
  const change = useMutation({
    mutationFn: (request: () => Promise<unknown>) => request(),
    onSuccess: () => {
      notify(t("Done.", "적용했습니다."));
      return refresh();
    },
  });
  const remove = useMutation({ mutationFn: () => api.delete(pathOf(id)), onSuccess: () => navigate("/collections") });

  async function askToDelete() {
    const agreed = await confirm({
      title: t(`Delete “${collection.name}”?`, `“${collection.name}” 컬렉션을 삭제할까요?`),
      message: t(
        "Its documents are deleted too, and workflows that search it will fail.",
        "문서도 함께 삭제되며, 이 컬렉션을 검색하는 워크플로는 실패합니다.",
      ),
      action: t("Delete", "삭제"),
    });
    if (agreed) remove.mutate();
  }

  return (
    <Stack maw={520}>
      <TextInput
        label={t("Name", "이름")}
        description={t("Workflows find the collection by this name.", "워크플로는 이 이름으로 컬렉션을 찾습니다.")}
        disabled={!can_manage}
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <Textarea
        label={t("Description", "설명")}
        value={description}
        onChange={(event) => setDescription(event.target.value)}
      />
      <Button
        mr="auto"
        disabled={!name.trim() || (name === collection.name && description === collection.description)}
        onClick={() => change.mutate(() => api.put(pathOf(id), { name, description }))}
      >
        {t("Save", "저장")}
      </Button>
      <Divider />
      {can_manage && <ModelFields value={model} onChange={setModel} />}
      <Text size="xs" c="dimmed">
        {t(
          `Searches use ${collection.model}, and go on doing so until a new index is complete.`,
          `지금은 ${collection.model}(으)로 검색하며, 새 색인이 완성될 때까지 계속 사용합니다.`,
        )}
      </Text>
      <Group gap="xs">
        {can_manage && (
          <Button
            variant="default"
            disabled={change.isPending || Boolean(model.connection && !model.model)}
            onClick={() => change.mutate(() => api.put(pathOf(id, "model"), model))}
          >
            {t("Embed again with this model", "이 모델로 다시 임베딩")}
          </Button>
        )}
        <Button variant="default" onClick={() => change.mutate(() => api.post(pathOf(id, "reindex")))}>
          {t("Rebuild the index", "색인 다시 만들기")}
        </Button>
      </Group>
      {can_manage && (
        <>
          <Divider />
          <Button mr="auto" variant="default" c="var(--bad)" loading={remove.isPending} onClick={askToDelete}>
            {t("Delete the collection", "컬렉션 삭제")}
          </Button>
        </>
      )}
    </Stack>
  );
}
