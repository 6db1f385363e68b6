import { Select, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Page } from "@/api/types";
import { t } from "@/i18n";
import type { ModelChoice } from "./collections";

export function ModelFields({ value, onChange }: { value: ModelChoice; onChange(value: ModelChoice): void }) {
  const { data } = useQuery({
    queryKey: ["/connections", "openai"],
    queryFn: () => api.get<Page<{ name: string }>>("/connections", { kind: "openai" }),
  });
  const names = new Set([...(data?.items.map(({ name }) => name) ?? []), value.connection].filter(Boolean));
  return (
    <>
      <Select
        label={t("Embeddings from", "임베딩 제공")}
        description={
          value.connection
            ? t("Passages and queries are sent to this connection.", "구절과 검색어를 이 연결로 보냅니다.")
            : t("Or any OpenAI-compatible connection.", "OpenAI 호환 연결을 고를 수도 있습니다.")
        }
        data={[{ value: "", label: t("Built-in model, on this server", "이 서버의 내장 모델") }, ...names]}
        value={value.connection}
        allowDeselect={false}
        onChange={(connection) => onChange({ connection: connection ?? "", model: "" })}
      />
      {value.connection && (
        <TextInput
          label={t("Embedding model", "임베딩 모델")}
          placeholder="text-embedding-3-small"
          required
          value={value.model}
          onChange={(event) => onChange({ ...value, model: event.target.value })}
        />
      )}
    </>
  );
}
