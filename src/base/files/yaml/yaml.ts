import { constructFromEvents, parseEvents, YAMLException } from "js-yaml";
import type { Json, Steps } from "../../json/value.js";
import { type Location, Problem } from "../../report/problem.js";
import { SourceText } from "../source-text.js";
import { positionsOf } from "./events.js";
import { strayNoBreakSpace, syntaxHelp } from "./help.js";
import type { YamlPositions } from "./positions.js";
import { YAML_SCHEMA } from "./schema.js";
import { unclosedOpener } from "./unclosed.js";

/** A parsed file that remembers where each value stands. */
export interface Document {
  file: string;
  value: Json;
  /** The location of the value at `steps`, or of its key; failing that, of its nearest ancestor. */
  locate(steps: Steps, part?: "key" | "value"): Location;
  /** How an unquoted scalar was written, so that `007` and `1.10` can stay text where text is wanted. */
  plainText(steps: Steps): string | undefined;
  /** Whether an alias refers to this value or to a part of it. */
  isAliased(steps: Steps): boolean;
}

/** Parses one YAML document. A syntax error is thrown as a Problem with its place. */
export function parseYaml(text: string, file: string): Document {
  const source = new SourceText(file, text);
  try {
    const events = parseEvents(text, {});
    const positions = positionsOf(events, text);
    const bounds = { maxAliases: -1, maxTotalMergeKeys: -1 };
    const values = constructFromEvents(events, { source: text, schema: YAML_SCHEMA, ...bounds }) as Json[];
    if (values.slice(1).some((value) => value !== null)) {
      const separator = [...text.matchAll(/^---/gm)].find(({ index }) => index > positions.start(0));
      YAMLException.throwAt(text, separator?.index ?? 0, "it holds more than one document");
    }
    return documentOf(source, values[0] ?? null, positions);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const stoppedAt = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
    const opener = /indentation|flow|quoted/.test(error.reason) ? unclosedOpener(text, stoppedAt) : undefined;
    const reason = opener === undefined ? error.reason : `this ${text[opener]} is never closed`;
    const location = source.locate(opener ?? strayNoBreakSpace(text, stoppedAt) ?? stoppedAt);
    const message = `The file is not valid YAML: ${reason}.`;
    throw new Problem({ code: "file", message, help: syntaxHelp(reason, location.lineText ?? ""), location });
  }
}

function documentOf(source: SourceText, value: Json, positions: YamlPositions): Document {
  return {
    file: source.file,
    value,
    locate(steps, part = "value") {
      const found = positions.find(steps);
      const node = part === "key" ? (found.key ?? found.value) : found.value;
      return source.locate(positions.start(node), positions.end(node) - positions.start(node));
    },
    plainText(steps) {
      const found = positions.find(steps);
      return found.isExact ? positions.plainText(found.value) : undefined;
    },
    isAliased(steps) {
      const found = positions.find(steps);
      return found.isExact && positions.isAliased(found.value);
    },
  };
}
