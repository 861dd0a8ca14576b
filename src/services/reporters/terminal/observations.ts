import type { HostMatrix } from "../../../base/report/host-matrix.js";
import { observedHosts } from "../common/observations.js";
import { printableLine } from "../common/printable.js";
import type { Style } from "./style.js";

const EXTENTS = {
  counts: { tools: 0, details: 0, characters: 0 },
  some: { tools: 8, details: 3, characters: 140 },
  all: { tools: Infinity, details: Infinity, characters: 400 },
};

/** A block for each real host that was run. */
export function drawObserved(matrix: HostMatrix, style: Style, extent: keyof typeof EXTENTS): string[] {
  const [words, most] = [style.messages.lint.observed, EXTENTS[extent]];
  const rest = (count: number): string[] => (count > 0 && extent === "some" ? [style.dim(words.more(count))] : []);
  return observedHosts(matrix, words, most.tools).map(({ heading, tools, more }) => {
    const lines = tools.flatMap(({ tool, details }) => {
      const name = printableLine(tool, 60);
      const shown = details.slice(0, most.details).map((detail) => printableLine(detail, most.characters));
      const all = [...shown, ...rest(details.length - shown.length)];
      return all.length === 1 ? `${name}: ${all[0]}` : [`${name}:`, ...all.map((line) => `  ${line}`)];
    });
    return [style.bold(heading), ...[...lines, ...rest(more)].map((line) => `  ${line}`)].join("\n");
  });
}
