import { Badge, Button, Group, Paper, Stack, Text, TextInput } from "@mantine/core";
import { IconVersions } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { openDocument } from "@/graph/open";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { isComposing } from "@/ui/keys";
import { Empty, ErrorAlert, LoadMore } from "@/ui/states";
import { useEditor } from "../store/editor";
import { restore } from "./Compare";

function Version({ version }: { version: Schemas["VersionSummary"] }) {
  const editor = useEditor();
  const path = `/workflows/${editor.id}/versions/${version.id}`;
  const title = `v${version.number}`;
  const load = async () =>
    openDocument((await api.get<Schemas["VersionOut"]>(path)).document, editor.store.getState().types);
  const name = useMutation({ mutationFn: (label: string) => api.patch(path, { label }) });
  const compare = useMutation({
    mutationFn: load,
    onSuccess: (other) => editor.show({ kind: "compare", title, other, restore: true }),
  });
  const bringBack = useMutation({ mutationFn: load, onSuccess: (other) => restore(editor, title, other) });

  return (
    <Paper withBorder px="sm" py={6} role="group" aria-label={title}>
      <Group gap={6} wrap="nowrap">
        <Text size="sm" fw={600}>
          {title}
        </Text>
        <TextInput
          variant="unstyled"
          flex={1}
          maxLength={200}
          aria-label={t(`Name of ${title}`, `${title} 이름`)}
          placeholder={t("Name this version", "버전 이름 붙이기")}
          defaultValue={version.label}
          onBlur={({ currentTarget: { value } }) =>
            value.trim() && value !== (name.variables ?? version.label) && name.mutate(value)
          }
          onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && event.currentTarget.blur()}
        />
        {version.is_published && <Badge>{t("Published", "게시 중")}</Badge>}
      </Group>
      <Group gap={2} wrap="nowrap">
        <Text size="xs" c="dimmed" flex={1} truncate>
          {version.author} · {formatTime(version.created_at)}
        </Text>
        <Button size="compact-xs" variant="subtle" onClick={() => compare.mutate()}>
          {t("Compare", "비교")}
        </Button>
        <Button size="compact-xs" variant="subtle" onClick={() => bringBack.mutate()}>
          {t("Restore", "복원")}
        </Button>
      </Group>
    </Paper>
  );
}

/** Names the draft as it is now, without publishing it. */
function KeepDraft({ onKept }: { onKept(): unknown }) {
  const editor = useEditor();
  const [label, setLabel] = useState("");
  const keep = useMutation({
    mutationFn: () => editor.save().then(() => api.post(`/workflows/${editor.id}/versions`, { label })),
    onSuccess() {
      setLabel("");
      return onKept();
    },
  });
  const prompt = t("Name the draft as it is now", "지금 초안에 이름 붙이기");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        keep.mutate();
      }}
    >
      <Group gap={6} wrap="nowrap">
        <TextInput
          flex={1}
          maxLength={200}
          aria-label={prompt}
          placeholder={prompt}
          value={label}
          onChange={(event) => setLabel(event.currentTarget.value)}
        />
        <Button type="submit" variant="default" disabled={!label.trim()} loading={keep.isPending}>
          {t("Keep", "보관")}
        </Button>
      </Group>
    </form>
  );
}

export default function VersionsPanel() {
  const editor = useEditor();
  const list = usePaged<Schemas["VersionSummary"]>(`/workflows/${editor.id}/versions`);
  const publish = (
    <Button variant="default" size="xs" onClick={() => editor.show({ kind: "publish" })}>
      {t("Publish the first", "첫 버전 게시")}
    </Button>
  );
  return (
    <Stack gap="xs">
      <KeepDraft onKept={list.refetch} />
      <ErrorAlert error={list.error} />
      {list.items.map((version) => (
        <Version key={version.id} version={version} />
      ))}
      {list.isSuccess && !list.items.length && (
        <Empty icon={IconVersions} title={t("No versions yet", "아직 버전이 없습니다")} action={publish}>
          {t(
            "Versions that you publish or name are kept here, to compare and restore.",
            "게시하거나 이름을 붙인 버전이 여기에 남아 비교하고 복원할 수 있습니다.",
          )}
        </Empty>
      )}
      <LoadMore list={list} />
    </Stack>
  );
}
