import { UnstyledButton } from "@mantine/core";
import { IconChevronRight } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";

interface Props {
  title: ReactNode;
  /** Opens it when this turns true. */
  reveal?: boolean;
  children: ReactNode;
}

export function Disclosure({ title, reveal = false, children }: Props) {
  const [open, setOpen] = useState(reveal);
  const [revealed, setRevealed] = useState(reveal);
  if (reveal !== revealed) {
    setRevealed(reveal);
    if (reveal) setOpen(true);
  }
  return (
    <div>
      <UnstyledButton className="disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconChevronRight size={14} className="chevron" />
        {title}
      </UnstyledButton>
      {open && <div style={{ paddingTop: 8 }}>{children}</div>}
    </div>
  );
}
