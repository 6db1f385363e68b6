import { Button, Group, useComputedColorScheme } from "@mantine/core";
import { IconPhotoDown } from "@tabler/icons-react";
import { Chart } from "chart.js/auto";
import { useEffect, useRef } from "react";
import { t } from "@/i18n";
import { chartConfig, type ChartValue } from "./chartConfig";
import "./tables.css";

/** Drawn again on white, at a fixed size, so that the image does not depend on the window or the theme. */
function saveImage(value: ChartValue) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 540 });
  const config = chartConfig(value, false);
  const chart = new Chart(canvas, {
    ...config,
    options: { ...config.options, responsive: false, devicePixelRatio: 2 },
  });
  Object.assign(chart.ctx, { globalCompositeOperation: "destination-over", fillStyle: "#fff" });
  chart.ctx.fillRect(0, 0, canvas.width, canvas.height);
  const link = { href: canvas.toDataURL(), download: `${value.title || value.series[0].name}.png` };
  Object.assign(document.createElement("a"), link).click();
  chart.destroy();
}

export default function ChartView({ value }: { value: ChartValue }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const dark = useComputedColorScheme() === "dark";
  useEffect(() => {
    const chart = new Chart(canvas.current!, chartConfig(value, dark));
    return () => chart.destroy();
  }, [value, dark]);
  const names = value.series.map(({ name }) => name).join(", ");
  return (
    <div>
      <div className="chart-box">
        <canvas
          ref={canvas}
          role="img"
          aria-label={value.title || t(`${names} by ${value.x}`, `${value.x}별 ${names}`)}
        />
      </div>
      <Group justify="flex-end">
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<IconPhotoDown size={14} />}
          onClick={() => saveImage(value)}
        >
          {t("Save as image", "이미지로 저장")}
        </Button>
      </Group>
    </div>
  );
}
