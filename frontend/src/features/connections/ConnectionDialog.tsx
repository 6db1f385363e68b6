import { Group, Modal, Paper, SimpleGrid, Text, UnstyledButton } from "@mantine/core";
import { useState } from "react";
import { t, tx } from "@/i18n";
import { NamedIcon } from "@/ui/NamedIcon";
import { ErrorAlert, Loading } from "@/ui/states";
import { ConnectionForm } from "./ConnectionForm";
import { useConnections, useKinds, type Connection, type Kind } from "./connections";
import { freeName } from "./draft";

interface Props {
  /** The connection to change. Without it, a new one is made. */
  saved?: Connection;
  /** The kinds to offer; by default, all. */
  kinds?: string[];
  name?: string;
  onSaved?(connection: Connection): void;
  onClose(): void;
}

export function ConnectionDialog({ saved, kinds, name, onSaved, onClose }: Props) {
  const { data: all, error } = useKinds();
  const taken = useConnections().data?.map((connection) => connection.name) ?? [];
  const [chosen, setChosen] = useState(saved?.kind);
  const offered = all?.filter((kind) => !kinds || kinds.includes(kind.kind));
  const kind = offered?.length === 1 ? offered[0] : offered?.find((kind) => kind.kind === chosen);

  return (
    <Modal
      opened
      onClose={onClose}
      closeOnClickOutside={!kind}
      size={kind ? "md" : "lg"}
      title={kind ? tx(kind.title) : t("Add a connection", "연결 추가")}
    >
      <ErrorAlert error={error} />
      {!offered && !error && <Loading />}
      {offered && !kind && <KindChoice kinds={offered} onChoose={setChosen} />}
      {kind && (
        <ConnectionForm
          kind={kind}
          saved={saved}
          name={saved?.name ?? name ?? freeName(tx(kind.title), taken)}
          onSaved={(connection) => {
            onSaved?.(connection);
            onClose();
          }}
        />
      )}
    </Modal>
  );
}

function KindChoice({ kinds, onChoose }: { kinds: Kind[]; onChoose(kind: string): void }) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
      {kinds.map((kind) => (
        <UnstyledButton key={kind.kind} onClick={() => onChoose(kind.kind)}>
          <Paper withBorder p="sm" h="100%">
            <Group gap="xs" mb={4}>
              <NamedIcon name={kind.icon} />
              <Text fw={600} size="sm">
                {tx(kind.title)}
              </Text>
            </Group>
            <Text size="xs" c="dimmed">
              {tx(kind.description)}
            </Text>
          </Paper>
        </UnstyledButton>
      ))}
    </SimpleGrid>
  );
}
