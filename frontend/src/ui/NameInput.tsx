import { TextInput } from "@mantine/core";
import { useState } from "react";
import { isComposing } from "./keys";

/** A title that is edited in place. It is never left blank. */
export function NameInput({ label, value, onChange }: { label: string; value: string; onChange(name: string): void }) {
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      className="name-input"
      variant="unstyled"
      aria-label={label}
      maxLength={200}
      value={typed ?? value}
      onChange={({ currentTarget: { value: text } }) => {
        setTyped(text);
        if (text.trim()) onChange(text.trim());
      }}
      onBlur={() => setTyped(undefined)}
      onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && event.currentTarget.blur()}
    />
  );
}
