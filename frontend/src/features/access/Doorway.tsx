import { Center, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { Logo } from "@/ui/Logo";
import { Preferences } from "@/ui/Preferences";

/** The frame of the pages that need no login. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(`${title} · XGEN`);
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w={380} maw="100%">
        <Group gap="xs" justify="center">
          <Logo size={32} />
          <Text fw={700} size="xl">
            XGEN
          </Text>
        </Group>
        <Paper withBorder radius="lg" p="xl" shadow="xs">
          <Stack>
            <Title order={1}>{title}</Title>
            {children}
          </Stack>
        </Paper>
        <Preferences />
      </Stack>
    </Center>
  );
}
