import { ActionIcon, Button, Group, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconLanguage, IconMoon, IconSun } from "@tabler/icons-react";
import { language, setLanguage, t } from "@/i18n";

/** The language and light or dark switches. */
export function Preferences() {
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  const other = language() === "ko" ? "en" : "ko";
  return (
    <Group gap={2} justify="space-between" wrap="nowrap">
      <Button
        variant="subtle"
        color="gray"
        size="compact-sm"
        fw={500}
        lang={other}
        leftSection={<IconLanguage size={16} />}
        onClick={() => setLanguage(other)}
      >
        {t("한국어", "English")}
      </Button>
      <ActionIcon
        aria-label={dark ? t("Light mode", "밝은 화면") : t("Dark mode", "어두운 화면")}
        onClick={() => setColorScheme(dark ? "light" : "dark")}
      >
        {dark ? <IconSun size={16} /> : <IconMoon size={16} />}
      </ActionIcon>
    </Group>
  );
}
