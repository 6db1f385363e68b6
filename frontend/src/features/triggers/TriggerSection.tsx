import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/api/client";
import type { Page } from "@/api/types";
import { ErrorAlert } from "@/ui/states";

/** A workflow's schedules or webhooks. `change` makes a call and then reads them again. */
export function useTriggers<T>(path: string, refetchInterval?: number) {
  const list = useQuery({ queryKey: [path], queryFn: () => api.get<Page<T>>(path), refetchInterval });
  const change = useMutation({ mutationFn: (call: () => Promise<unknown>) => call(), onSettled: () => list.refetch() });
  return { items: list.data?.items, error: list.error, refetch: list.refetch, change: change.mutate };
}

interface Props {
  title: string;
  add: string;
  onAdd(): void;
  /** Shown while there is none. */
  hint: string;
  list: { items?: unknown[]; error: Error | null };
  children: ReactNode;
}

export function TriggerSection({ title, add, onAdd, hint, list, children }: Props) {
  return (
    <Stack gap="xs" component="section">
      <Group justify="space-between">
        <Title order={3}>{title}</Title>
        <Button size="compact-sm" variant="light" leftSection={<IconPlus size={14} />} onClick={onAdd}>
          {add}
        </Button>
      </Group>
      <ErrorAlert error={list.error} />
      {list.items?.length === 0 && (
        <Text size="sm" c="dimmed">
          {hint}
        </Text>
      )}
      {children}
    </Stack>
  );
}
