import { ActionIcon, Group, Menu, Paper, Stack, Switch, Text } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { t } from "@/i18n";

interface Props {
  title: string;
  enabled: boolean;
  onSwitch(enabled: boolean): void;
  menu: ReactNode;
  children: ReactNode;
}

export function TriggerCard({ title, enabled, onSwitch, menu, children }: Props) {
  return (
    <Paper component="article" aria-label={title} withBorder p="sm">
      <Stack gap={6}>
        <Group gap={6} wrap="nowrap">
          <Text size="sm" fw={600} flex={1} c={enabled ? undefined : "dimmed"}>
            {title}
          </Text>
          <Switch
            size="xs"
            aria-label={t("On", "사용")}
            checked={enabled}
            onChange={(event) => onSwitch(event.currentTarget.checked)}
          />
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon size="sm" aria-label={t("Actions", "작업")}>
                <IconDots size={16} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>{menu}</Menu.Dropdown>
          </Menu>
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}
