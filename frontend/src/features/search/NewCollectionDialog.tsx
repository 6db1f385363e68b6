import { Button, Group, Modal, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { t } from "@/i18n";
import { ErrorAlert } from "@/ui/states";
import { useRefresh, type Collection } from "./collections";
import { ModelFields } from "./ModelFields";

interface Props {
  name?: string;
  onMade(collection: Collection): void;
  onClose(): void;
}

export function NewCollectionDialog({ name: suggested = "", onMade, onClose }: Props) {
  const [name, setName] = useState(suggested);
  const [model, setModel] = useState({ connection: "", model: "" });
  const refresh = useRefresh();
  const create = useMutation({
    mutationFn: () => api.post<Collection>("/collections", { name, ...model }),
    meta: { quiet: true },
    async onSuccess(collection) {
      await refresh();
      onClose();
      onMade(collection);
    },
  });
  return (
    <Modal opened onClose={onClose} title={t("New collection", "새 컬렉션")}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          create.mutate();
        }}
      >
        <Stack>
          <TextInput
            label={t("Name", "이름")}
            required
            maxLength={100}
            data-autofocus
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <ModelFields value={model} onChange={setModel} />
          <ErrorAlert error={create.error} />
          <Group justify="flex-end">
            <Button type="submit" loading={create.isPending}>
              {t("Create", "만들기")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
