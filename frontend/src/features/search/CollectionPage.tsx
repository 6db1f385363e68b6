import { Tabs } from "@mantine/core";
import { useParams, useSearchParams } from "react-router";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { ShareButton } from "@/ui/ShareButton";
import { ErrorAlert, Loading } from "@/ui/states";
import { Activity } from "./Activity";
import { CollectionSettings } from "./CollectionSettings";
import { contents, useCollection } from "./collections";
import { Documents } from "./Documents";
import { Evaluation } from "./Evaluation";
import { Playground } from "./Playground";

export default function CollectionPage() {
  const { data: collection, error } = useCollection(useParams().id!);
  const [query, setQuery] = useSearchParams();
  if (!collection) {
    return <Page title={t("Collection", "컬렉션")}>{error ? <ErrorAlert error={error} /> : <Loading />}</Page>;
  }
  return (
    <Page
      title={collection.name}
      description={[collection.description, contents(collection)].filter(Boolean).join(" · ")}
      actions={collection.can_manage && <ShareButton kind="collection" id={collection.id} name={collection.name} />}
    >
      <Activity collection={collection} />
      <Tabs
        key={collection.id}
        value={query.get("tab") ?? "documents"}
        onChange={(tab) => setQuery({ tab: tab! }, { replace: true })}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="documents">{t("Documents", "문서")}</Tabs.Tab>
          <Tabs.Tab value="search">{t("Try a search", "검색해 보기")}</Tabs.Tab>
          {collection.can_edit && <Tabs.Tab value="evaluation">{t("Evaluation", "평가")}</Tabs.Tab>}
          {collection.can_edit && <Tabs.Tab value="settings">{t("Settings", "설정")}</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value="documents">
          <Documents collection={collection} />
        </Tabs.Panel>
        <Tabs.Panel value="search">
          <Playground collection={collection} />
        </Tabs.Panel>
        {collection.can_edit && (
          <>
            <Tabs.Panel value="evaluation">
              <Evaluation collection={collection} />
            </Tabs.Panel>
            <Tabs.Panel value="settings">
              <CollectionSettings collection={collection} />
            </Tabs.Panel>
          </>
        )}
      </Tabs>
    </Page>
  );
}
