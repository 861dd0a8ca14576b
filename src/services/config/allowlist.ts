import { advice } from "../../base/report/advice.js";
import { usageProblem } from "../../base/report/problem.js";
import { didYouMean } from "../../base/text/suggest.js";
/** Whether a tool is one of those named with `--allow-tools`. `*` stands for any text and `?` for one character. */
export function allowlist(patterns: readonly string[] = []): (tool: string) => boolean {
  const globs = patterns.map((pattern) => {
    const source = pattern
      .replace(/[\\^$.+()[\]{}|]/g, "\\$&")
      .replace(/\*+/g, ".*")
      .replaceAll("?", ".");
    return new RegExp(`^${source}$`, "su");
  });
  return (tool) => globs.some((glob) => glob.test(tool));
}

/** A pattern that allows nothing is most likely a typo. */
export function refuseUnmatched(patterns: readonly string[], names: string[]): void {
  const idle = patterns.find((pattern) => !names.some(allowlist([pattern])));
  if (idle !== undefined)
    throw usageProblem(advice`{allowTools} ${idle} matches no tool.`, didYouMean(idle, names, "The tools are"));
}
