/** How much of what one server offers the tests used. */
export interface Coverage {
  server: string;
  covered: number;
  total: number;
  percent: number;
  items: CoverageItem[];
}

export interface CoverageItem {
  kind: "tool" | "resource" | "template" | "prompt";
  name: string;
  calls: number;
  parameters: { name: string; used: boolean }[];
  /** The outcomes seen, such as "success", "tool error" or "error -32602". */
  outcomes: string[];
}
