import {
  anyJson,
  anyObject,
  type Fields,
  integer,
  name,
  object,
  oneOf,
  type Read,
  record,
  Shape,
  tagged,
  text,
  when,
} from "../../../base/files/shape/shape.js";
import { isObject, type JsonObject } from "../../../base/json/value.js";
import { closest } from "../../../base/text/suggest.js";
import type { Act } from "../model.js";
import { renderShape } from "./render.js";

const common = {
  method: name,
  cancelAfter: integer(0).describe("Cancel the request after this many milliseconds.").optional(),
};

function act<F extends Fields>(fields: F, toParams: (keys: Read<F>) => JsonObject | undefined): Shape<Act> {
  return object({ ...common, ...fields }).map((keys) => {
    const { method, cancelAfter, render } = keys as Read<typeof common> & Pick<Act, "render">;
    return {
      method,
      params: toParams(keys as Read<F>),
      isRaw: false,
      cancelAfterMs: cancelAfter,
      ...(render && { render }),
    };
  });
}

const page = act({ cursor: text.optional() }, ({ cursor }) => (cursor === undefined ? undefined : { cursor }));

const reference = object({
  type: oneOf(["ref/prompt", "ref/resource"]),
  name: name.optional(),
  uri: name.optional(),
}).map((ref, at) => {
  const key = ref.type === "ref/prompt" ? "name" : "uri";
  return ref[key] === undefined ? at.fail(`The key "${key}" is missing.`, undefined, "key") : ref;
});

const ACTS: Record<string, Shape<Act>> = {
  "tools/list": page,
  "tools/call": act(
    { tool: name, args: anyObject.optional(), render: renderShape.optional() },
    ({ tool, args = {} }) => ({
      name: tool,
      arguments: args,
    }),
  ),
  "resources/list": page,
  "resources/templates/list": page,
  "resources/read": act({ uri: name }, ({ uri }) => ({ uri })),
  "prompts/list": page,
  "prompts/get": act({ name, args: record(text).optional() }, ({ name, args = {} }) => ({ name, arguments: args })),
  "completion/complete": act(
    { ref: reference, argument: object({ name, value: text }), context: anyObject.optional() },
    ({ ref, argument, context }) => ({ ref, argument, context }),
  ),
  ping: act({}, () => undefined),
};

const named = tagged("method", ACTS);

const raw = object({ ...common, params: anyJson.describe("Sent as they are. null sends no params.") }).map(
  ({ method, params, cancelAfter }): Act => ({
    method,
    params: params ?? undefined,
    isRaw: true,
    cancelAfterMs: cancelAfter,
  }),
);

const SCHEMA = { type: "object", ...when({ params: {} }, raw), else: named.schema };

/** A method with its own keys, or any method with `params`. Without `params`, an unknown method counts as a typo. */
export const actShape = new Shape<Act>(SCHEMA, (value, at) => {
  if (!isObject(value)) return named.read(value, at);
  if (value.params !== undefined) return raw.read(value, at);
  const { method } = value;
  if (typeof method !== "string" || Object.hasOwn(ACTS, method) || at.reading.defers(method))
    return named.read(value, at);
  const nearest = closest(method, Object.keys(ACTS));
  const help = `${nearest ? `Did you mean "${nearest}"? ` : ""}To send any method as it is, give the act "params".`;
  return at.child("method").fail(`The method "${method}" is not known.`, help);
}).describe("The request to send.");
