import { Stack } from "@mantine/core";
import type { Passage } from "./collections";
import { PassageCard } from "./PassageCard";

/** The passages that an answer cites keep the numbers that it cites them by. */
export default function PassagesView({ value }: { value: (Passage & { number?: number })[] }) {
  return (
    <Stack gap="xs">
      {value.map((passage, place) => (
        <PassageCard key={place} passage={passage} rank={passage.number ?? place + 1} />
      ))}
    </Stack>
  );
}
