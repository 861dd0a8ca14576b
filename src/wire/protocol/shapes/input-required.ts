import { elicitation } from "./elicitation.js";
import { sampling } from "./sampling.js";
import { all, anyObject, ifObject, mapOf, object, oneOf, required, type Shape, text, under } from "./shape.js";

/** Each request for input, whether it comes by itself or inside a result. */
export const INPUT_PARAMS = new Map<unknown, Shape>([
  ["elicitation/create", under("elicitation/shape", object({ params: required(elicitation) }))],
  ["sampling/createMessage", under("sampling/shape", object({ params: required(sampling) }))],
  ["roots/list", object({ params: anyObject })],
]);

const inputRequest = all(
  object({ method: required(oneOf(...([...INPUT_PARAMS.keys()] as string[]))) }),
  ifObject((request, walk) => INPUT_PARAMS.get(request.method)?.(request, walk)),
);

export const inputRequests = mapOf(inputRequest);

export const inputRequired = under(
  "mrtr/input-or-state",
  all(
    object({ inputRequests: { shape: inputRequests, rule: "mrtr/request-kinds" }, requestState: text }),
    ifObject((result, walk) => {
      if (result.inputRequests !== undefined || result.requestState !== undefined) return;
      walk.fault('asks for input, but has neither "inputRequests" nor "requestState"');
    }),
  ),
);
