import { Alert, Button, Center, Loader, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconMapQuestion } from "@tabler/icons-react";
import { Link } from "react-router";
import type { ComponentType, ReactNode } from "react";
import { t } from "@/i18n";

interface EmptyProps {
  icon: ComponentType<{ size?: number; stroke?: number }>;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <Stack align="center" gap={6} py="xl" px="md" ta="center">
      <div className="empty-icon">
        <Icon size={22} stroke={1.6} />
      </div>
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" size="sm" maw={420} mb={6}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}

/** A page that cannot be shown, with the way home. */
export function DeadEnd({
  icon = IconMapQuestion,
  ...rest
}: Omit<EmptyProps, "icon" | "action"> & Partial<EmptyProps>) {
  const home = (
    <Button component={Link} to="/" variant="default">
      {t("Go to the workflows", "워크플로로 가기")}
    </Button>
  );
  return <Empty icon={icon} action={home} {...rest} />;
}

export function Loading() {
  return (
    <Center p="xl" className="appear-late" role="status" aria-label={t("Loading", "불러오는 중")}>
      <Loader size="sm" />
    </Center>
  );
}

/** Nothing if there is no error. */
export function ErrorAlert({ error }: { error: Error | string | null | undefined }) {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} />} p="sm">
      {typeof error === "string" ? error : error.message}
    </Alert>
  );
}

interface Paged {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

/** The foot of a list from `usePaged`. */
export function LoadMore({ list }: { list: Paged }) {
  if (!list.hasNextPage) return null;
  return (
    <Button variant="subtle" fullWidth loading={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
      {t("Show more", "더 보기")}
    </Button>
  );
}
