import type { ChartConfiguration, TooltipItem } from "chart.js";
import { asText } from "@/api/json";
import { t } from "@/i18n";
import { groupDigits } from "@/i18n/format";

export interface ChartValue {
  type: "bar" | "line" | "scatter" | "pie";
  title: string;
  x: string;
  labels: unknown[];
  series: { name: string; values: unknown[] }[];
}

const COLOURS = [
  "#5b5fe9",
  "#f08c2e",
  "#1fa58a",
  "#e5537a",
  "#3fa7dc",
  "#b579d9",
  "#c9a227",
  "#7a8699",
  "#8a5a44",
  "#79b84a",
];
const ALL_LABELS_UP_TO = 40;

const colour = (index: number) => COLOURS[index % COLOURS.length];
const position = (value: unknown) => (value === null ? NaN : Number(asText(value)));

export function chartConfig(value: ChartValue, dark: boolean): ChartConfiguration {
  const { type, labels, series } = value;
  const color = dark ? "#c2c4cd" : "#4b4f5d";
  const font = { family: getComputedStyle(document.body).fontFamily };
  const axis = (text: string, lines: boolean) => ({
    title: { display: Boolean(text), text, color, font },
    ticks: { color, font },
    grid: { display: lines, color: dark ? "#2d3039" : "#e4e5eb" },
  });
  const x = axis(value.x, type === "scatter");
  // Positions are floats, but the figures that are shown keep their digits.
  const label = ({ datasetIndex, dataIndex }: TooltipItem<"bar">) => {
    const figure = `${series[datasetIndex].name}: ${groupDigits(asText(series[datasetIndex].values[dataIndex]))}`;
    return type === "scatter" ? `${value.x}: ${asText(labels[dataIndex])}, ${figure}` : figure;
  };
  return {
    type,
    data: {
      labels: type === "scatter" ? undefined : labels.map((each) => asText(each) || t("(empty)", "(빈 값)")),
      datasets: series.map(({ name, values }, index) => ({
        label: name,
        data: values.map((y, at) => (type === "scatter" ? { x: position(labels[at]), y: position(y) } : position(y))),
        backgroundColor: type === "pie" ? labels.map((_, at) => colour(at)) : colour(index),
        borderColor: type === "pie" ? (dark ? "#1b1d23" : "#fff") : colour(index),
        borderWidth: type === "bar" ? 0 : 2,
        borderRadius: type === "bar" ? 3 : 0,
        maxBarThickness: 72,
        pointRadius: type === "line" && labels.length > 60 ? 0 : 2.5,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: 8 },
      interaction: type === "line" ? { mode: "index", intersect: false } : {},
      plugins: {
        title: { display: Boolean(value.title), text: value.title, color, font: { ...font, size: 15 } },
        legend: {
          display: type === "pie" || series.length > 1,
          position: "bottom",
          labels: { color, font, boxWidth: 12 },
        },
        tooltip: { callbacks: { label } },
      },
      scales:
        type === "pie"
          ? {}
          : {
              x: {
                ...x,
                ticks: { ...x.ticks, autoSkip: type !== "bar" || labels.length > ALL_LABELS_UP_TO, maxRotation: 90 },
              },
              y: axis(series.length === 1 ? series[0].name : "", true),
            },
    },
  } as ChartConfiguration;
}
