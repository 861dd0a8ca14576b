import {
  all,
  anyObject,
  anything,
  ifObject,
  integer,
  listOf,
  mapOf,
  object,
  oneOf,
  required,
  type Shape,
  text,
  under,
} from "./shape.js";

// Beyond the essentials, the content of an elicitation or sampling request is for the client to validate.
const form = object({ message: required(text), requestedSchema: required(anyObject) });
const visit = object({ message: required(text), url: required(text) });
const elicitation = all(
  anyObject,
  ifObject((params, walk) => (params.mode === "url" ? visit : form)(params, walk)),
);
const sampling = object({ messages: required(listOf(anything)), maxTokens: required(integer) });

const INPUT_PARAMS = new Map<unknown, Shape>([
  ["elicitation/create", object({ params: required(elicitation) })],
  ["sampling/createMessage", object({ params: required(sampling) })],
  ["roots/list", object({ params: anyObject })],
]);

const inputRequest = all(
  object({ method: required(oneOf(...([...INPUT_PARAMS.keys()] as string[]))) }),
  ifObject((request, walk) => INPUT_PARAMS.get(request.method)?.(request, walk)),
);

export const inputRequired = under(
  "mrtr/input-or-state",
  all(
    object({ inputRequests: { shape: mapOf(inputRequest), rule: "mrtr/request-kinds" }, requestState: text }),
    ifObject((result, walk) => {
      if (result.inputRequests !== undefined || result.requestState !== undefined) return;
      walk.fault('asks for input, but has neither "inputRequests" nor "requestState"');
    }),
  ),
);
