import { plural } from "../../escape.js";

export const app = {
  commands: { app: "render a tool's view in a headless browser and check it" },
  options: {
    viewTools: "comma-separated tools that the view may call; * is a wildcard (default: none)",
    screenshot: "write a PNG of the view with its result",
    theme: "the host's theme: light or dark (default: light)",
    width: "the frame's width (default: 720)",
  },
  noScreenshot: (file: string): string => `No view was shown, so ${file} was not written.`,
  rendered: (count: number): string => `${plural(count, "view")} rendered`,
};
