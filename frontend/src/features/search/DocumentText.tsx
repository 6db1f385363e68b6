import { Drawer, Stack, Text } from "@mantine/core";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { ErrorAlert, Loading, LoadMore } from "@/ui/states";
import { pathOf, placeOf, type CollectionDocument } from "./collections";
import "./search.css";

interface Props {
  collectionId: string;
  document: CollectionDocument;
  onClose(): void;
}

/** The text that was read from a document, cut as search sees it. */
export function DocumentText({ collectionId, document, onClose }: Props) {
  const list = usePaged<Schemas["ChunkOut"]>(pathOf(collectionId, "documents", document.id, "chunks"));
  return (
    <Drawer
      opened
      onClose={onClose}
      position="right"
      size="xl"
      title={document.name}
      closeButtonProps={{ "aria-label": t("Close", "닫기") }}
    >
      <Stack gap="xs">
        <ErrorAlert error={list.error} />
        {list.isPending && <Loading />}
        {list.items.map((chunk, place) => (
          <article key={chunk.id} className="passage">
            <Text size="xs" c="dimmed">
              {[`#${place + 1}`, placeOf(chunk), chunk.heading].filter(Boolean).join(" · ")}
            </Text>
            <p className="passage-text">{chunk.text.replace(/\n{2,}/g, "\n")}</p>
          </article>
        ))}
        <LoadMore list={list} />
      </Stack>
    </Drawer>
  );
}
