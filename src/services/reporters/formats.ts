import type { Report } from "../../base/report/report.js";
import { withVerdict } from "./json.js";

export interface Format {
  /** Where it goes unless told otherwise. `-` is stdout. */
  defaultOutput: string;
  /** Loads only the requested format. `serverFiles` are the files that findings about a live server may point to. */
  render(report: Report, serverFiles?: string[]): Promise<string>;
}

export const FORMATS = {
  json: { defaultOutput: "-", render: async (report) => (await import("./json.js")).renderJson(withVerdict(report)) },
  junit: {
    defaultOutput: "mcp-workbench-report.xml",
    render: async (report) => (await import("./junit.js")).renderJunit(report),
  },
  sarif: {
    defaultOutput: "mcp-workbench-report.sarif",
    render: async (report, serverFiles?: string[]) => (await import("./sarif.js")).renderSarif(report, serverFiles),
  },
  markdown: {
    defaultOutput: "mcp-workbench-report.md",
    render: async (report) => (await import("./markdown/index.js")).renderMarkdown(report),
  },
  html: {
    defaultOutput: "mcp-workbench-report.html",
    render: async (report) => (await import("./html/index.js")).renderHtml(report),
  },
  receipt: {
    defaultOutput: "mcp-workbench-receipt.json",
    render: async (report) => (await import("./receipt.js")).renderReceipt(report),
  },
  github: { defaultOutput: "-", render: async (report) => (await import("./github.js")).renderAnnotations(report) },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export function isFormat(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}
