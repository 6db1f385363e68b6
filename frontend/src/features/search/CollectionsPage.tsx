import { Badge, Button, Card, Group, SimpleGrid, Text } from "@mantine/core";
import { IconBooks, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, Loading } from "@/ui/states";
import { useLongList } from "@/ui/useLongList";
import { contents, pathOf, useCollections } from "./collections";
import { NewCollectionDialog } from "./NewCollectionDialog";

export default function CollectionsPage() {
  const { data: collections, error, isPending } = useCollections();
  const shown = useLongList(collections, ({ name, description }) => `${name} ${description}`);
  const [adding, setAdding] = useState(false);
  const navigate = useNavigate();

  return (
    <Page
      title={t("Collections", "컬렉션")}
      description={t(
        "Documents that workflows and agents can search, in Korean and English.",
        "워크플로와 에이전트가 한국어와 영어로 검색할 문서입니다.",
      )}
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
          {t("New collection", "새 컬렉션")}
        </Button>
      }
    >
      <ErrorAlert error={error} />
      {isPending && <Loading />}
      {collections?.length === 0 && (
        <Empty icon={IconBooks} title={t("No collections yet", "아직 컬렉션이 없습니다")}>
          {t(
            "Make one and drop in your rules, manuals or reports. It needs no key, and the documents stay on this server.",
            "컬렉션을 만들고 규정, 매뉴얼, 보고서를 넣으세요. 키가 필요 없고 문서는 이 서버 밖으로 나가지 않습니다.",
          )}
        </Empty>
      )}
      {shown.search}
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {shown.items.map((collection) => (
          <Card key={collection.id} withBorder component={Link} to={pathOf(collection.id)}>
            <Group justify="space-between" wrap="nowrap">
              <Text fw={600} truncate>
                {collection.name}
              </Text>
              {collection.busy && !collection.error && <Badge variant="light">{t("Indexing", "색인 중")}</Badge>}
              {(collection.error || (!collection.busy && collection.failed > 0)) && (
                <Text size="xs" c="var(--bad)">
                  {t("Needs attention", "확인 필요")}
                </Text>
              )}
            </Group>
            <Text size="sm" c="dimmed" lineClamp={2} flex={1}>
              {collection.description}
            </Text>
            <Text size="xs" c="dimmed" mt="sm">
              {contents(collection)} · {collection.owner}
            </Text>
          </Card>
        ))}
      </SimpleGrid>
      {shown.foot}
      {adding && <NewCollectionDialog onMade={({ id }) => navigate(pathOf(id))} onClose={() => setAdding(false)} />}
    </Page>
  );
}
