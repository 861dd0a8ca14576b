// What real hosts did, in words, for the terminal, Markdown and HTML.
import type { HostMatrix, ObservedCall, ObservedTool } from "../../../base/report/host-matrix.js";
import type { Messages } from "../../../base/text/messages.js";
import { groupBy } from "../../../base/util/group-by.js";

type Words = Messages["lint"]["observed"];

export interface ObservedHost {
  heading: string;
  /** The tools that were called, then those that were renamed or changed. The details quote the server and the host. */
  tools: { tool: string; details: string[] }[];
  /** How many more there are. */
  more: number;
}

export function observedHosts({ hosts, rows }: HostMatrix, words: Words, most = Infinity): ObservedHost[] {
  return hosts.flatMap(({ id, title, observed: run }) => {
    if (!run) return [];
    // A heading is markup, and a report may have come from a file.
    const host = `${title} ${run.version}`.replace(/[^\w .+?-]/g, "");
    if (!run.connected) return { heading: words.notConnected(host), tools: [], more: 0 };
    const seen = rows.flatMap(({ tool, verdicts }) => {
      const observed = verdicts[id]?.observed;
      return tool !== undefined && observed ? { tool, observed } : [];
    });
    const groups = groupBy(seen, ({ observed }) => observed.outcome as string);
    const counts = Object.entries(words.outcomes).flatMap(([outcome, word]) =>
      groups.has(outcome) ? `${groups.get(outcome)?.length} ${word}` : [],
    );
    const all = seen
      .sort((a, b) => rank(a.observed) - rank(b.observed))
      .map(({ tool, observed }) => ({ tool, details: detailsOf(observed, words) }))
      .filter(({ details }) => details.length > 0);
    const tools = all.slice(0, most);
    return { heading: `${words.connected(host)} ${counts.join(", ")}`, tools, more: all.length - tools.length };
  });
}

function rank({ call, differences }: ObservedTool): number {
  return call ? (call.outcome === "whole" ? 1 : 0) : differences ? 3 : 2;
}

function callText({ outcome, text, characters = 0 }: ObservedCall, words: Words): string {
  const what = outcome === "cut" ? words.cutTo(characters) : words.calls[outcome];
  return text.trim() === "" ? what : `${what}: ${text.trim()}`;
}

function detailsOf({ outcome, name, differences = [], call }: ObservedTool, words: Words): string[] {
  return [
    ...(call ? [callText(call, words)] : []),
    ...(name === undefined ? [] : [words.renamedTo(name)]),
    ...(outcome === "unlisted" ? [words.outcomes.unlisted] : []),
    ...differences,
  ];
}
