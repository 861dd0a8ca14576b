import { JSONPathEnvironment, JSONPathError, type JSONPathQuery, type JSONValue } from "json-p3";
import { DEFAULT_LIMITS } from "../util/limits.js";
import { fitsDouble } from "./exact-number.js";
import { type Match, parseLenient, type Segment, stepInto, walk } from "./lenient-path.js";
import { approximate, type Json, valueAt } from "./value.js";

export type { Match };

export interface Path {
  text: string;
  /** Whether its form allows at most one match. */
  isSingular: boolean;
  /** Whether it is in the earlier, lenient grammar. */
  isLenient: boolean;
  /** Whether it runs a regular expression, whose time has to be bounded. */
  hasPattern: boolean;
  select(root: Json): Match[];
  /** Follows the path while it names one existing value, and returns the key that was missing, if any. */
  trace(root: Json): { reached: Match; missing?: string };
}

export class PathError extends Error {}

const RFC_9535 = new JSONPathEnvironment({ maxRecursionDepth: DEFAULT_LIMITS.nesting + 1 });
const SINGULAR_STEP = /\s*(?:\.([^.[\]*\s]+)|\[\s*(?:(\d+)|'([^'\\]*)'|"([^"\\]*)")\s*\])/gy;

/** Reads a lenient dotted path or an RFC 9535 JSONPath. Where both grammars accept a path, they agree. */
export function compilePath(text: string): Path {
  const trimmed = text.trim();
  const segments = parseLenient(trimmed);
  if (segments) {
    const isSingular = !segments.includes(null);
    return {
      text,
      isSingular,
      isLenient: true,
      hasPattern: false,
      select: (root) => walk(root, segments),
      trace: tracer(segments),
    };
  }
  const rooted = /^\$/.test(trimmed) ? trimmed : `$${/^[.[]/.test(trimmed) ? "" : "."}${trimmed}`;
  // `.length` of an array is not in the RFC, and must keep working after any path.
  const endsInLength = /[^.]\.length$/.test(rooted);
  const query = compileQuery(endsInLength ? rooted.slice(0, -".length".length).trimEnd() : rooted);
  return {
    text,
    isSingular: query.singularQuery(),
    isLenient: false,
    hasPattern: /\b(?:match|search)\s*\(/.test(rooted),
    select(root) {
      // The eager `query` overflows the stack on an array of some 100,000 elements.
      const nodes = query.lazyQuery(approximate(root) as JSONValue);
      const matches = Array.from(nodes, ({ location }) => ({
        steps: location,
        value: valueAt(root, ...location) as Json,
      }));
      return endsInLength ? matches.flatMap((match) => stepInto(match, "length")) : matches;
    },
    trace: tracer(Array.from(rooted.slice(1).matchAll(SINGULAR_STEP), (step) => step.slice(1).join(""))),
  };
}

function compileQuery(text: string): JSONPathQuery {
  const literals = text.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, "").match(/(?<![\w.])\d{16,}(?![\w.])/g);
  const inexact = literals?.find((digits) => !fitsDouble(digits));
  if (inexact) throw new PathError(`a filter cannot compare ${inexact} exactly; select the value and use equals`);
  try {
    return RFC_9535.compile(text);
  } catch (error) {
    if (error instanceof JSONPathError) throw new PathError(error.message.replace(/ \('.*':\d+\)$/s, ""));
    throw error;
  }
}

function tracer(segments: Segment[]): Path["trace"] {
  return (root) => {
    let reached: Match = { steps: [], value: root };
    for (const segment of segments) {
      if (segment === null) break;
      const [next] = stepInto(reached, segment);
      if (!next) return { reached, missing: String(segment) };
      reached = next;
    }
    return { reached };
  };
}
