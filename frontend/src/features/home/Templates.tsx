import { Group, Title } from "@mantine/core";
import { api } from "@/api/client";
import { useAll, useCatalogue } from "@/api/queries";
import type { Schemas, Workflow } from "@/api/types";
import { TypeIcon } from "@/features/canvas/TypeIcon";
import { t, tx } from "@/i18n";

const KINDS: Record<string, [string, string] | undefined> = {
  openai: ["model", "모델"],
  smtp: ["mail", "메일"],
  http: ["web API", "웹 API"],
  postgres: ["PostgreSQL", "PostgreSQL"],
  chat_webhook: ["chat", "메신저"],
};

export function Templates({ onUse }: { onUse(made: Promise<Workflow>): void }) {
  const templates = useAll<Schemas["TemplateOut"]>("/templates");
  const types = useCatalogue().data?.nodes;
  if (!templates.length) return null;
  return (
    <section aria-labelledby="templates">
      <Title order={2} id="templates" mb="sm">
        {t("Templates", "템플릿")}
      </Title>
      <div className="templates">
        {templates.map(({ id, title, description, needs, node_types }) => (
          <button
            key={id}
            className="tile"
            onClick={() => onUse(api.post(`/templates/${id}/use?language=${t("en", "ko")}`))}
          >
            <Group gap={4} mb={10} wrap="nowrap" component="span">
              {[...new Set(node_types)]
                .filter((type) => type !== "start" && type !== "output")
                .slice(0, 6)
                .map((name) => (
                  <TypeIcon key={name} type={types?.find(({ type }) => type === name)} />
                ))}
            </Group>
            <b>{tx(title)}</b>
            <span className="tile-text">{tx(description)}</span>
            <span className="tile-foot" data-ready={!needs.length || undefined}>
              {needs.length
                ? `${t("Needs a connection", "연결 필요")}: ${needs.map((kind) => tx(KINDS[kind] ?? [kind, kind])).join(", ")}`
                : t("Runs as it is", "바로 실행 가능")}
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
