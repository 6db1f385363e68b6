import { t } from "@/i18n";
import { Page } from "@/ui/Page";

export default function HomePage() {
  return <Page title={t("Workflows", "워크플로")} />;
}
