import { Badge } from "@mantine/core";
import { usePaged } from "@/api/queries";
import type { Approval } from "@/api/types";

export default function PendingCount() {
  const count = usePaged<Approval>("/approvals", { outcome: "pending" }).items.filter((each) => each.can_decide).length;
  return (
    count > 0 && (
      <Badge variant="filled" size="sm" px={6}>
        {count}
      </Badge>
    )
  );
}
