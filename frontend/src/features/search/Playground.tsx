import { ActionIcon, Button, Group, Select, SimpleGrid, Stack, Text, TextInput, Title, Tooltip } from "@mantine/core";
import { IconBookmarkPlus, IconSearch } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { t, tx } from "@/i18n";
import { notify } from "@/ui/notify";
import { Empty, ErrorAlert } from "@/ui/states";
import { MODES, pathOf, type Collection, type Passage } from "./collections";
import { PassageCard } from "./PassageCard";
import { questionFor, useQuestions } from "./questions";

export function Playground({ collection }: { collection: Collection }) {
  const [query, setQuery] = useState("");
  const [fusion, setFusion] = useState("dbsf");
  const [pointedAt, setPointedAt] = useState<number>();
  const { questions, save } = useQuestions(collection);
  const search = useMutation({
    mutationFn: (asked: { query: string; fusion: string }) =>
      Promise.all(
        MODES.map(({ mode }) =>
          api.post<Schemas["Found"]>(pathOf(collection.id, "search"), { ...asked, mode, limit: 10 }),
        ),
      ),
    meta: { quiet: true },
  });
  const asked = search.variables?.query ?? "";

  function keep(passage: Passage) {
    const others = (questions ?? []).filter(({ text }) => text !== asked.trim());
    const onSuccess = () => notify(t("Added to the evaluation's questions.", "평가 질문에 추가했습니다."));
    save.mutate([...others, questionFor(asked, passage)], { onSuccess });
  }

  const keepLabel = t("Save as the right answer", "정답으로 저장");
  return (
    <Stack>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          search.mutate({ query, fusion });
        }}
      >
        <Group gap="xs">
          <TextInput
            flex={1}
            miw={200}
            aria-label={t("Query", "검색어")}
            placeholder={t("A question, or a few words", "질문이나 낱말을 입력하세요")}
            leftSection={<IconSearch size={16} />}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
          <Select
            aria-label={t("Fusion", "결합 방식")}
            data={[
              { value: "dbsf", label: t("Fuse by score (DBSF)", "점수로 결합(DBSF)") },
              { value: "rrf", label: t("Fuse by rank (RRF)", "순위로 결합(RRF)") },
            ]}
            value={fusion}
            allowDeselect={false}
            onChange={(chosen) => {
              setFusion(chosen!);
              if (asked) search.mutate({ query, fusion: chosen! });
            }}
          />
          <Button type="submit" loading={search.isPending}>
            {t("Search", "검색")}
          </Button>
        </Group>
      </form>
      <ErrorAlert error={search.error} />
      {search.isIdle && (
        <Empty icon={IconSearch} title={t("Three rankings, side by side", "세 가지 순위를 나란히")}>
          {t(
            "Keywords find exact terms, and meaning finds other wordings. Workflows use both, fused.",
            "키워드는 정확한 용어를, 의미는 다른 표현을 찾습니다. 워크플로는 둘을 결합한 순위를 씁니다.",
          )}
        </Empty>
      )}
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        {search.data?.map(({ passages }, column) => (
          <Stack key={column} component="section" gap="xs" aria-label={tx(MODES[column]!.label)}>
            <Title order={2} size="sm">
              {tx(MODES[column]!.label)}
            </Title>
            {passages.length === 0 && <Text c="dimmed">{t("Nothing found.", "찾은 구절이 없습니다.")}</Text>}
            {passages.map((passage, place) => (
              <PassageCard
                key={passage.id}
                passage={passage}
                rank={place + 1}
                words={asked.split(/[^\p{L}\p{N}]+/u).filter((word) => !/^[a-z]{0,3}$/i.test(word))}
                data-same={passage.id === pointedAt || undefined}
                onMouseEnter={() => setPointedAt(passage.id)}
                onMouseLeave={() => setPointedAt(undefined)}
                action={
                  questions && (
                    <Tooltip label={keepLabel}>
                      <ActionIcon size="sm" aria-label={keepLabel} onClick={() => keep(passage)}>
                        <IconBookmarkPlus size={15} />
                      </ActionIcon>
                    </Tooltip>
                  )
                }
              />
            ))}
          </Stack>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
