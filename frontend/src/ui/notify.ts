import { notifications } from "@mantine/notifications";
import { t } from "@/i18n";

function show(message: string, color: string, autoClose: number): void {
  notifications.show({
    id: message,
    message,
    color,
    autoClose,
    closeButtonProps: { "aria-label": t("Close", "닫기") },
  });
}

export function notify(message: string): void {
  show(message, "teal", 3000);
}

export function notifyError(error: unknown): void {
  show(error instanceof Error ? error.message : String(error), "red", 8000);
}

/** Say what is going on, if it takes long enough to notice. */
export async function whileWorking<T>(message: string, work: Promise<T>): Promise<T> {
  const shown = { id: message, message, loading: true, autoClose: false, withCloseButton: false };
  const timer = setTimeout(() => notifications.show(shown), 300);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    notifications.hide(message);
  }
}
