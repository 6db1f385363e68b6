import { Autocomplete } from "@mantine/core";
import { asText } from "@/api/json";
import { control } from "@/form/widgets/simple";
import type { WidgetProps } from "@/plugins";

/** Any text, with the values that the connection's Test found on offer. */
export default function SuggestedWidget(props: WidgetProps) {
  return (
    <Autocomplete
      {...control(props)}
      data={(props.options.suggestions as string[] | undefined) ?? []}
      value={asText(props.value)}
      onChange={(text) => props.onChange(text || undefined)}
    />
  );
}
