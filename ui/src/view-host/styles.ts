import type { McpUiStyles } from "@modelcontextprotocol/ext-apps/app-bridge";

/** For each role, the light and dark colour of a background, of text and of a border. */
const COLORS = {
  primary: ["#ffffff, #17181c", "#17181c, #f2f3f5", "#c9ccd3, #4a4e58"],
  secondary: ["#f5f6f8, #212329", "#4a4e58, #b9bdc7", "#dcdee3, #383b44"],
  tertiary: ["#ebedf0, #2b2e35", "#666b77, #969ba7", "#ebedf0, #2b2e35"],
  inverse: ["#17181c, #f2f3f5", "#ffffff, #17181c", "#4a4e58, #c9ccd3"],
  ghost: ["transparent, transparent", "#666b77, #969ba7", "transparent, transparent"],
  disabled: ["#f5f6f8, #212329", "#969ba7, #666b77", "#ebedf0, #2b2e35"],
  info: ["#e7f0fe, #16294a", "#1d5bc4, #8db7fb", "#8db7fb, #1d5bc4"],
  danger: ["#fdeaea, #451a1a", "#b92525, #f89b9b", "#f89b9b, #b92525"],
  success: ["#e5f6ec, #123522", "#16713d, #7ad6a0", "#7ad6a0, #16713d"],
  warning: ["#fdf3dc, #3d2d0b", "#855a00, #eec260", "#eec260, #855a00"],
};

const scale = (name: (step: string) => string, values: Record<string, string | number>, unit = ""): string[][] =>
  Object.entries(values).map(([step, value]) => [name(step), `${value}${unit}`]);

const fontScale = (kind: string, sizes: Record<string, number>): string[][] =>
  Object.entries(sizes).flatMap(([step, size]) => [
    [`--font-${kind}-${step}-size`, `${size}px`],
    [`--font-${kind}-${step}-line-height`, `${Math.round(size * 1.4)}px`],
  ]);

/** The specification's style variables, all of them, since a subset can clash with a view's fallbacks. */
export const STYLE_VARIABLES = Object.fromEntries([
  ...Object.entries(COLORS).flatMap(([role, [background, text, border]]) => [
    [`--color-background-${role}`, `light-dark(${background})`],
    [`--color-text-${role}`, `light-dark(${text})`],
    [`--color-border-${role}`, `light-dark(${border})`],
    ...(/tertiary|ghost|disabled/.test(role) ? [] : [[`--color-ring-${role}`, `light-dark(${text})`]]),
  ]),
  ["--font-sans", "system-ui, sans-serif"],
  ["--font-mono", "ui-monospace, monospace"],
  ...scale((step) => `--font-weight-${step}`, { normal: 400, medium: 500, semibold: 600, bold: 700 }),
  ...fontScale("text", { xs: 12, sm: 14, md: 16, lg: 18 }),
  ...fontScale("heading", { xs: 12, sm: 14, md: 16, lg: 20, xl: 24, "2xl": 28, "3xl": 36 }),
  ...scale((step) => `--border-radius-${step}`, { xs: 2, sm: 4, md: 6, lg: 8, xl: 12, full: 9999 }, "px"),
  ["--border-width-regular", "1px"],
  ...scale(
    (step) => `--shadow-${step}`,
    { hairline: "0 0 1px", sm: "0 1px 3px", md: "0 4px 8px", lg: "0 10px 20px" },
    " #0000001a",
  ),
]) as McpUiStyles;
