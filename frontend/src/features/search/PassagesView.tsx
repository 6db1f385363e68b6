import { Stack } from "@mantine/core";
import type { Passage } from "./collections";
import { PassageCard } from "./PassageCard";

export default function PassagesView({ value }: { value: Passage[] }) {
  return (
    <Stack gap="xs">
      {value.map((passage, place) => (
        <PassageCard key={place} passage={passage} rank={place + 1} />
      ))}
    </Stack>
  );
}
