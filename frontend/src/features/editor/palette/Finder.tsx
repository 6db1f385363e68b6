import { Modal, Text, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { Fragment, useEffect, useId, useState, type ReactNode } from "react";
import { search, type Searchable } from "@/graph/search";
import { t } from "@/i18n";
import { isComposing } from "@/ui/keys";

export interface Choice extends Searchable {
  key: string;
  title: string;
  detail: string;
  icon: ReactNode;
  /** Shown while nothing is typed. */
  group?: string;
  choose(): void;
}

const MOST_SHOWN = 200;

/** A list that is narrowed by typing, and chosen from with Enter. */
export function Finder({
  label,
  hint,
  choices,
  onClose,
}: {
  label: string;
  hint: string;
  choices: Choice[];
  onClose(): void;
}) {
  const id = useId();
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = search(choices, query).slice(0, MOST_SHOWN);
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);

  function choose(choice: Choice | undefined) {
    if (!choice) return;
    onClose();
    choice.choose();
  }

  return (
    <Modal.Root opened onClose={onClose} size={640} yOffset="12vh" padding={0} radius="lg" closeOnEscape={false}>
      <Modal.Overlay backgroundOpacity={0.2} />
      <Modal.Content aria-label={label}>
        <TextInput
          autoFocus
          className="finder-input"
          variant="unstyled"
          role="combobox"
          aria-label={label}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={found.length ? `${id}-${active}` : undefined}
          placeholder={hint}
          leftSection={<IconSearch size={18} />}
          leftSectionWidth={48}
          value={query}
          onChange={(event) => {
            setQuery(event.currentTarget.value);
            setActive(0);
          }}
          onKeyDown={(event) => {
            if (isComposing(event)) return;
            const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
            if (step) setActive((active + step + found.length) % Math.max(found.length, 1));
            else if (event.key === "Enter") choose(found[active]);
            else if (event.key === "Escape") onClose();
            else return;
            event.preventDefault();
          }}
        />
        <div className="finder-list" id={id} role="listbox" aria-label={label} hidden={!found.length}>
          {found.map((choice, index) => (
            <Fragment key={choice.key}>
              {!query && choice.group !== found[index - 1]?.group && (
                <div className="finder-group" aria-hidden>
                  {choice.group}
                </div>
              )}
              <div
                id={`${id}-${index}`}
                className="list-row"
                role="option"
                data-key={choice.key}
                aria-selected={index === active}
                onMouseMove={() => setActive(index)}
                onClick={() => choose(choice)}
              >
                {choice.icon}
                <Text size="sm" fw={550} miw={140} maw="60%" truncate>
                  {choice.title}
                </Text>
                <span className="finder-detail">{choice.detail}</span>
              </div>
            </Fragment>
          ))}
        </div>
        {!found.length && (
          <Text c="dimmed" size="sm" p="lg" ta="center" role="status">
            {t("Nothing matches. Try another word.", "일치하는 것이 없습니다. 다른 말로 찾아보세요.")}
          </Text>
        )}
      </Modal.Content>
    </Modal.Root>
  );
}
