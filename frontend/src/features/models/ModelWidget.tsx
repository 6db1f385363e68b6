import { Autocomplete, Loader, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { asText } from "@/api/json";
import type { Schemas } from "@/api/types";
import { control } from "@/form/widgets/simple";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";

/** Offers what the connection lists, and takes any other name too. */
export default function ModelWidget(props: WidgetProps) {
  const connection = asText(props.siblings.connection);
  const value = asText(props.value);
  const models = useQuery({
    queryKey: ["/connections", "models", connection],
    queryFn: () => api.get<Schemas["ModelsOut"]>("/models", { connection }),
    enabled: !connection.includes("{{"),
    retry: false,
  });
  const names = models.data?.items ?? [];
  const fallback = models.data?.default_model;

  return (
    <>
      <Autocomplete
        {...control(props)}
        data={names}
        filter={names.includes(value) ? ({ options }) => options : undefined}
        value={value}
        onChange={(name) => props.onChange(name || undefined)}
        placeholder={fallback ? t(`${fallback} (default)`, `${fallback} (기본값)`) : t("Choose", "선택")}
        rightSection={models.isLoading && <Loader size="xs" />}
      />
      {connection && models.error && (
        <Text size="xs" c="var(--warn)" mt={4}>
          {models.error.message}
        </Text>
      )}
    </>
  );
}
