import { integer, list, name, object, oneOf, Shape, text } from "../../../base/files/shape/shape.js";
import { isObject } from "../../../base/json/value.js";
import type { Control, Step } from "../../apps/rendering.js";
import type { Render } from "../model.js";

const selector = object({ css: name.describe("A CSS selector.") });

const control = new Shape<Control>({ anyOf: [name.schema, selector.schema] }, (value, at) =>
  isObject(value) ? selector.read(value, at) : name.read(value, at),
);

const STEPS: Record<string, Shape<Step>> = {
  click: object({ click: control.describe("The text or label of what to click.") }),
  type: object({ type: text, into: control.describe("The label or placeholder of a field.") }),
  select: object({ select: text, in: control.describe("The label of a list.") }),
  press: object({ press: name.describe("A key, such as Enter.") }),
};

const step = new Shape<Step>({ anyOf: Object.values(STEPS).map(({ schema }) => schema) }, (value, at) => {
  const shape = Object.entries(STEPS).find(([verb]) => isObject(value) && verb in value)?.[1];
  return shape ? shape.read(value, at) : at.fail(`A step needs one of the keys ${Object.keys(STEPS).join(", ")}.`);
});

const settings = object({
  steps: list(step).describe("What to do in the view, in order.").optional(),
  allowTools: list(name).describe("Names or globs of the tools that the view may call.").optional(),
  theme: oneOf(["light", "dark"]).optional(),
  width: integer(200).optional(),
});

export const renderShape = new Shape<Render | undefined>(
  { anyOf: [{ type: "boolean" }, settings.schema] },
  (value, at) => (typeof value === "boolean" ? (value ? {} : undefined) : settings.read(value, at)),
).describe("Show the result in the tool's view, in a browser.");
