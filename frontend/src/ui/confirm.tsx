import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { t } from "@/i18n";

/** Ask before something that cannot be undone. */
export function confirm(question: { title: string; message: string; action: string }): Promise<boolean> {
  return new Promise((resolve) => {
    modals.openConfirmModal({
      title: question.title,
      children: <Text size="sm">{question.message}</Text>,
      labels: { confirm: question.action, cancel: t("Cancel", "취소") },
      confirmProps: { color: "red.9" },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    });
  });
}
