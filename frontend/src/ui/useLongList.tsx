import { Text, TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "@/i18n";
import { LoadMore } from "./states";

const AT_ONCE = 30;
const folded = (text: string) => text.normalize("NFC").toLowerCase();

/** For a list that arrives whole: the part of it to draw, with a search box to put above and a foot to put below. */
export function useLongList<T>(all: T[] = [], wordsOf: (item: T) => string) {
  const [typed, setTyped] = useState("");
  const [count, setCount] = useState(AT_ONCE);
  const found = all.filter((item) => folded(wordsOf(item)).includes(folded(typed.trim())));
  const label = t("Search", "검색");
  const rest = {
    hasNextPage: found.length > count,
    isFetchingNextPage: false,
    fetchNextPage: () => setCount(count + AT_ONCE),
  };
  return {
    items: found.slice(0, count),
    search: (all.length > AT_ONCE || typed !== "") && (
      <TextInput
        type="search"
        aria-label={label}
        placeholder={label}
        leftSection={<IconSearch size={14} />}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    ),
    foot:
      typed && !found.length ? (
        <Text size="sm" c="dimmed" ta="center">
          {t("Nothing matches", "일치하는 항목이 없습니다")}
        </Text>
      ) : (
        <LoadMore list={rest} />
      ),
  };
}
