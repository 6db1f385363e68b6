import { createTheme, type CSSVariablesResolver } from "@mantine/core";
import { t } from "@/i18n";

const FONTS = `"Inter Variable", Pretendard, "Apple SD Gothic Neo", "Noto Sans KR", "Noto Sans CJK KR", "Malgun Gothic", system-ui, sans-serif`;

/** Made again when the language changes, for the labels in it. */
export function makeTheme() {
  const closeButtonProps = { "aria-label": t("Close", "닫기") };
  const clearButtonProps = { "aria-label": t("Clear", "지우기") };
  return createTheme({
    primaryColor: "brand",
    primaryShade: 6,
    defaultRadius: "md",
    cursorType: "pointer",
    respectReducedMotion: true,
    fontFamily: FONTS,
    fontSizes: { xs: "0.75rem", sm: "0.84375rem", md: "0.9375rem" },
    radius: { sm: "5px", md: "7px", lg: "12px" },
    headings: {
      fontFamily: FONTS,
      fontWeight: "620",
      sizes: { h1: { fontSize: "1.4rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
    },
    // prettier-ignore
    colors: {
      brand: ["#eef2ff", "#e0e7ff", "#c7d2fe", "#a5b4fc", "#98a2fa", "#6366f1", "#4f46e5", "#4338ca", "#3730a3", "#312e81"],
      gray: ["#f8f8fa", "#f1f2f5", "#e7e8ed", "#dddfe6", "#cdd0d9", "#a3a7b5", "#656a7a", "#4b4f5d", "#33363f", "#1e2027"],
      dark: ["#e4e5ea", "#c2c4cd", "#9fa3b0", "#6e7280", "#383b46", "#2d3039", "#24262e", "#1b1d23", "#15161b", "#101115"],
    },
    black: "#1e2027",
    components: {
      ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
      Button: { styles: { root: { fontWeight: 550 } } },
      Badge: { defaultProps: { variant: "light", tt: "none", fw: 550 } },
      Modal: {
        defaultProps: { radius: "lg", closeButtonProps, transitionProps: { duration: 100 } },
        styles: { title: { fontWeight: 600 } },
      },
      Drawer: { defaultProps: { closeButtonProps } },
      Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
      PasswordInput: {
        defaultProps: { visibilityToggleButtonProps: { "aria-label": t("Show or hide it", "보이기/숨기기") } },
      },
      Popover: { defaultProps: { shadow: "md" } },
      Select: { defaultProps: { clearButtonProps } },
      Tooltip: { defaultProps: { openDelay: 350, fz: "xs" } },
    },
  });
}

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { "--mantine-color-error": "#c0262d", "--mantine-color-placeholder": "#6f7484" },
  dark: {
    "--mantine-color-brand-light": "#292b4a",
    "--mantine-color-brand-light-hover": "#34375f",
    "--mantine-color-brand-light-color": "#c7d2fe",
    "--mantine-color-error": "#ff8f8f",
    "--mantine-color-placeholder": "#8f93a1",
  },
});
