import { TagsInput } from "@mantine/core";
import { asText } from "@/api/json";
import { control } from "@/form/widgets/simple";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";

export default function ChoicesWidget(props: WidgetProps) {
  return (
    <TagsInput
      {...control(props)}
      value={Array.isArray(props.value) ? props.value.map(asText) : []}
      onChange={props.onChange}
      splitChars={[",", "\n"]}
      placeholder={t("Type one, then Enter", "입력 후 Enter")}
    />
  );
}
