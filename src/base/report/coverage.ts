/** How much of what one server offers the tests used. */
export interface Coverage {
  server: string;
  covered: number;
  total: number;
  percent: number;
  items: CoverageItem[];
  /** Why the server's lists could not be read whole. `percent` is then 0, since the total is not known. */
  incomplete?: string;
  /** Tells apart servers that give the same name. `launch` is a digest of the command or URL, `entry` the program's file. */
  identity?: { name: string; launch: string; entry?: string };
}

export interface CoverageItem {
  kind: "tool" | "resource" | "template" | "prompt";
  name: string;
  calls: number;
  /** How many of the calls got an error that their test did not expect, if any did. */
  unexpectedErrors?: number;
  parameters: { name: string; used: boolean }[];
  /** The outcomes seen, such as "success", "tool error" or "error -32602". */
  outcomes: string[];
}

/** Whether it has succeeded, or a test has expected its error. */
export function isCovered({ calls, unexpectedErrors = 0 }: CoverageItem): boolean {
  return calls > unexpectedErrors;
}

export function coverageOf(server: string, items: CoverageItem[], incomplete?: string): Coverage {
  const covered = items.filter(isCovered).length;
  const share = items.length === 0 ? 0 : (100 * covered) / items.length;
  return { server, covered, total: items.length, percent: incomplete ? 0 : share, items, incomplete };
}

/** One Coverage for each server, from those of several connections or shards. Their order does not matter. */
export function mergeCoverage(all: readonly Coverage[]): Coverage[] {
  const servers = byServer(all);
  return servers.map((parts) => {
    const [first] = parts as [Coverage];
    const { identity } = first;
    const namesakes = servers.filter(([other]) => other && nameOf(other) === nameOf(first));
    const label = [`#${namesakes.indexOf(parts) + 1}`, identity?.entry].filter(Boolean).join(", ");
    const server = namesakes.length > 1 ? `${nameOf(first)} (${label})` : nameOf(first);
    const items = new Map<string, CoverageItem>();
    for (const item of parts.flatMap((part) => part.items)) {
      const key = `${KIND_ORDER.indexOf(item.kind)} ${item.name}`;
      const known = items.get(key);
      items.set(key, known ? addItems(known, item) : item);
    }
    const sorted = [...items].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
    return { ...coverageOf(server, sorted, parts.find((part) => part.incomplete)?.incomplete), identity };
  });
}

function byServer(all: readonly Coverage[]): Coverage[][] {
  // Those with an entry file come first, so that one without it cannot merge two different programs.
  const keyOf = (part: Coverage): string =>
    [nameOf(part), part.identity?.entry ?? "\uffff", toolsOf(part), part.identity?.launch].join("\0");
  const servers: Coverage[][] = [];
  for (const part of all.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const known = servers.find((parts) => parts.some((other) => isSameServer(part, other)));
    if (known) known.push(part);
    else servers.push([part]);
  }
  return servers;
}

/** A server may be reached in several ways, and may change its tools as it runs, so either match is enough. */
function isSameServer(a: Coverage, b: Coverage): boolean {
  const [one, other] = [a.identity, b.identity];
  if (nameOf(a) !== nameOf(b) || (one?.entry && other?.entry && one.entry !== other.entry)) return false;
  return one?.launch === other?.launch || toolsOf(a) === toolsOf(b);
}

function nameOf({ identity, server }: Coverage): string {
  return identity?.name ?? server;
}

function toolsOf({ items }: Coverage): string {
  return items
    .flatMap(({ kind, name }) => (kind === "tool" ? [name] : []))
    .sort()
    .join("\n");
}

const KIND_ORDER: CoverageItem["kind"][] = ["tool", "resource", "template", "prompt"];

function addItems(a: CoverageItem, b: CoverageItem): CoverageItem {
  const parameters = [...a.parameters, ...b.parameters];
  const isUsed = (name: string): boolean => parameters.some((parameter) => parameter.name === name && parameter.used);
  return {
    ...a,
    calls: a.calls + b.calls,
    unexpectedErrors: (a.unexpectedErrors ?? 0) + (b.unexpectedErrors ?? 0) || undefined,
    parameters: [...new Set(parameters.map(({ name }) => name))].map((name) => ({ name, used: isUsed(name) })),
    outcomes: [...new Set([...a.outcomes, ...b.outcomes])].sort(),
  };
}
