import { ActionIcon, Badge, Button, Group, Menu, Text, TextInput, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import {
  IconCopy,
  IconDots,
  IconDownload,
  IconForms,
  IconHistory,
  IconSearch,
  IconSitemap,
  IconTrash,
} from "@tabler/icons-react";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Workflow, WorkflowSummary } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo } from "@/i18n/format";
import { confirm } from "@/ui/confirm";
import { Empty, ErrorAlert, LoadMore } from "@/ui/states";
import { StatusIcon } from "@/ui/Status";
import { createWorkflow, exportWorkflow } from "./workflowFiles";

const FIRST_SHOWN = 8;

function RowMenu({ workflow: { id, name, can_edit, can_manage, published_version } }: { workflow: WorkflowSummary }) {
  const queries = useQueryClient();
  const onSuccess = () => queries.invalidateQueries({ queryKey: ["/workflows"] });
  const duplicate = useMutation({
    async mutationFn() {
      const { document } = await api.get<Workflow>(`/workflows/${id}`);
      await createWorkflow({ ...document, name: `${name.slice(0, 190)} ${t("copy", "사본")}` });
    },
    onSuccess,
  });
  const remove = useMutation({
    async mutationFn() {
      const question = {
        title: t(`Delete “${name}”?`, `“${name}”을(를) 삭제할까요?`),
        message: t(
          "Its versions, runs and schedules go with it, for good.",
          "버전, 실행 기록, 일정도 함께 지워지며 되돌릴 수 없습니다.",
        ),
        action: t("Delete", "삭제"),
      };
      if (await confirm(question)) await api.delete(`/workflows/${id}`);
    },
    onSuccess,
  });
  return (
    <Menu position="bottom-end" width={180}>
      <Menu.Target>
        <ActionIcon aria-label={t(`Actions for ${name}`, `${name} 메뉴`)}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {published_version !== null && (
          <Menu.Item component={Link} to={`/workflows/${id}/form`} leftSection={<IconForms size={16} />}>
            {t("Open its form", "입력 폼 열기")}
          </Menu.Item>
        )}
        <Menu.Item component={Link} to={`/runs?workflow=${id}`} leftSection={<IconHistory size={16} />}>
          {t("Its runs", "실행 기록")}
        </Menu.Item>
        {can_edit && (
          <>
            <Menu.Item leftSection={<IconCopy size={16} />} onClick={() => duplicate.mutate()}>
              {t("Duplicate", "복제")}
            </Menu.Item>
            <Menu.Item leftSection={<IconDownload size={16} />} onClick={() => exportWorkflow(id)}>
              {t("Export", "내보내기")}
            </Menu.Item>
          </>
        )}
        {can_manage && (
          <Menu.Item leftSection={<IconTrash size={16} />} c="var(--bad)" onClick={() => remove.mutate()}>
            {t("Delete", "삭제")}
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

function Row({ workflow }: { workflow: WorkflowSummary }) {
  const { id, published_version: version, last_run_status: status } = workflow;
  return (
    <li className="workflow-row">
      <Link to={workflow.can_edit ? `/workflows/${id}` : `/workflows/${id}/form`}>
        <Text size="sm" fw={550} truncate>
          {workflow.name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {[workflow.owner, formatAgo(workflow.updated_at), workflow.description].filter(Boolean).join(" · ")}
        </Text>
      </Link>
      {status && <StatusIcon status={status} />}
      <Badge color={version === null ? "gray" : "brand"}>
        {version === null ? t("Draft", "초안") : t(`Published v${version}`, `v${version} 게시됨`)}
      </Badge>
      <RowMenu workflow={workflow} />
    </li>
  );
}

export function WorkflowList({ builds }: { builds: boolean }) {
  const [typed, setTyped] = useState("");
  const [q] = useDebouncedValue(typed.trim(), 150);
  const [showsAll, setShowsAll] = useState(!builds);
  const list = usePaged<WorkflowSummary>("/workflows", { q });
  if (list.error) return <ErrorAlert error={list.error} />;
  if (!list.items.length && !typed && !list.isPlaceholderData) {
    if (builds || list.isPending) return null;
    return (
      <Empty icon={IconSitemap} title={t("Nothing is shared with you yet", "아직 공유받은 워크플로가 없습니다")}>
        {t(
          "Ask a colleague to publish a workflow and share it with you.",
          "동료에게 워크플로를 게시하고 공유해 달라고 요청하세요.",
        )}
      </Empty>
    );
  }
  const isCut = !showsAll && list.items.length > FIRST_SHOWN;
  const search = t("Search by name", "이름으로 찾기");
  return (
    <section aria-labelledby="recent">
      <Group justify="space-between" mb="sm">
        <Title order={2} id="recent">
          {t("Recent", "최근 워크플로")}
        </Title>
        <TextInput
          size="xs"
          w={220}
          type="search"
          aria-label={search}
          placeholder={search}
          leftSection={<IconSearch size={14} />}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      </Group>
      <ul className="workflow-list">
        {list.items.slice(0, isCut ? FIRST_SHOWN : undefined).map((workflow) => (
          <Row key={workflow.id} workflow={workflow} />
        ))}
        {!list.items.length && (
          <li className="workflow-row">
            {t("No name matches. Try fewer letters.", "일치하는 이름이 없습니다. 더 짧게 찾아보세요.")}
          </li>
        )}
      </ul>
      {isCut ? (
        <Button variant="subtle" fullWidth mt={4} onClick={() => setShowsAll(true)}>
          {t("Show more", "더 보기")}
        </Button>
      ) : (
        <LoadMore list={list} />
      )}
    </section>
  );
}
