import { isNumber } from "../../../base/json/value.js";
import {
  all,
  anyObject,
  type Fields,
  formatted,
  ifObject,
  ifText,
  listOf,
  object,
  oneOf,
  READABLE,
  required,
  satisfying,
  since,
  text,
  under,
} from "./shape.js";
import {
  baggageFault,
  isMetaKey,
  timestampFault,
  traceparentFault,
  tracestateFault,
  uriFault,
  urlParserFault,
} from "./syntax.js";

const metaKeys = ifObject((value, walk) => {
  for (const key of Object.keys(value)) {
    if (!isMetaKey(key)) walk.fault("is not a well-formed key", [...walk.steps, key]);
  }
});

const traceContext = object({
  traceparent: { shape: formatted(traceparentFault), rule: "jsonrpc/trace-context" },
  tracestate: { shape: formatted(tracestateFault), rule: "jsonrpc/trace-context" },
  baggage: { shape: formatted(baggageFault), rule: "jsonrpc/trace-context" },
});

export const meta = all(anyObject, under("jsonrpc/meta-key-format", metaKeys), ifObject(traceContext));

/** Messages always had `_meta`. The objects inside them gained it in a later revision. */
export const innerMeta = since("2025-06-18", meta);

export const role = oneOf("user", "assistant");
export const resourceUri = all(formatted(uriFault, "resources/uri-valid"), ifText(formatted(urlParserFault, READABLE)));

export const annotations = object({
  audience: listOf(role),
  priority: satisfying("a number from 0 to 1", (value) => isNumber(value) && Number(value) >= 0 && Number(value) <= 1),
  lastModified: since("2025-06-18", formatted(timestampFault, READABLE)),
});

const icon = object({
  src: required(formatted(uriFault)),
  mimeType: text,
  sizes: listOf(text),
  theme: oneOf("light", "dark"),
});

export const named: Fields = { name: required(text), title: since("2025-06-18", text) };
export const icons = since("2025-11-25", listOf(icon));

/** What tools, resources, templates and prompts all have. */
export const listed: Fields = { ...named, description: text, icons, _meta: innerMeta };
