import { ActionIcon, Button, Loader, Modal, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUsers } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { t } from "@/i18n";

const ShareForm = lazy(() => import("./ShareForm"));

export interface Shared {
  /** The model's `share_kind`, such as "workflow" or "connection". */
  kind: string;
  id: string;
  name: string;
}

/** For a menu item or any other opener. */
export function ShareDialog({ opened, onClose, ...shared }: Shared & { opened: boolean; onClose(): void }) {
  return (
    <Modal opened={opened} onClose={onClose} title={t(`Share “${shared.name}”`, `“${shared.name}” 공유`)}>
      <Suspense fallback={<Loader size="sm" />}>
        <ShareForm {...shared} />
      </Suspense>
    </Modal>
  );
}

/** `compact` draws only the icon, for a list's rows. */
export function ShareButton({ compact = false, size, ...shared }: Shared & { compact?: boolean; size?: "xs" }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      {compact ? (
        <Tooltip label={t("Share", "공유")}>
          <ActionIcon aria-label={t(`Share ${shared.name}`, `${shared.name} 공유`)} onClick={open}>
            <IconUsers size={16} />
          </ActionIcon>
        </Tooltip>
      ) : (
        <Button variant="default" size={size} leftSection={<IconUsers size={16} />} onClick={open}>
          {t("Share", "공유")}
        </Button>
      )}
      <ShareDialog {...shared} opened={opened} onClose={close} />
    </>
  );
}
