import { Anchor, Group, Highlight, Text } from "@mantine/core";
import { useState, type ComponentProps, type ReactNode } from "react";
import { asText } from "@/api/json";
import { t } from "@/i18n";
import { placeOf, type Passage } from "./collections";
import "./search.css";

interface Props extends ComponentProps<"article"> {
  passage: Passage;
  rank: number;
  words?: string[];
  action?: ReactNode;
}

const SHORT_CHARS = 200;

export function PassageCard({ passage, rank, words = [], action, ...rest }: Props) {
  const [whole, setWhole] = useState(false);
  const text = passage.text.replace(/\n{2,}/g, "\n");
  const similarity = Number(asText(passage.dense_score)).toFixed(2);
  const ranks = [
    passage.keyword_rank && `${t("keyword", "키워드")} #${passage.keyword_rank}`,
    passage.dense_rank && `${t("meaning", "의미")} #${passage.dense_rank} (${similarity})`,
  ];
  return (
    <article className="passage" {...rest}>
      <Group gap={6} wrap="nowrap" align="baseline">
        <span className="passage-rank">{rank}</span>
        <Text size="xs" fw={600} flex={1} style={{ overflowWrap: "anywhere" }}>
          {[passage.document, placeOf(passage)].filter(Boolean).join(" · ")}
        </Text>
        {action}
      </Group>
      {passage.heading && (
        <Text size="xs" c="dimmed" lineClamp={2}>
          {passage.heading}
        </Text>
      )}
      <Highlight className="passage-text" size="sm" highlight={words}>
        {whole || text.length <= SHORT_CHARS ? text : `${text.slice(0, SHORT_CHARS)}…`}
      </Highlight>
      <Group justify="space-between" gap={4} mt={4}>
        <Text size="xs" c="dimmed">
          {ranks.filter(Boolean).join(" · ")}
        </Text>
        {text.length > SHORT_CHARS && (
          <Anchor component="button" size="xs" onClick={() => setWhole(!whole)}>
            {whole ? t("Less", "접기") : t("More", "더 보기")}
          </Anchor>
        )}
      </Group>
    </article>
  );
}
