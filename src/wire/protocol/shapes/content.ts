import { isObject } from "../../../base/json/value.js";
import { EARLIEST, type Revision } from "../revisions.js";
import { annotations, innerMeta, listed, resourceUri } from "./common.js";
import {
  all,
  anyObject,
  type Fields,
  formatted,
  ifObject,
  ifText,
  integer,
  object,
  oneOf,
  READABLE,
  required,
  type Shape,
  text,
  under,
} from "./shape.js";
import { base64Fault, mimeTypeFault, paddingFault } from "./syntax.js";

export const resource = object({ ...listed, uri: required(resourceUri), mimeType: text, size: integer, annotations });

const padded = ifText(formatted(paddingFault, READABLE));

const asText = object({ text: required(text) });
const asBlob = object({ blob: required(all(formatted(base64Fault, "resources/blob-base64"), padded)) });

// Whichever of the two is a string decides the kind. The other is then an unknown field.
const textOrBlob = ifObject((value, walk) => {
  if (value.text === undefined && value.blob === undefined) return walk.fault('has neither "text" nor "blob"');
  const isBlob = typeof value.text !== "string" && value.blob !== undefined;
  (isBlob ? asBlob : asText)(value, walk);
});

function contentsWith(fields: Fields): Shape {
  return all(object({ uri: required(resourceUri), mimeType: text, _meta: innerMeta, ...fields }), textOrBlob);
}

export const resourceContents = contentsWith({});

/** A content block. Prompts demand more of media and embedded resources than tools do. */
function block(media: Fields, embedded: Fields): Shape {
  const kind = (fields: Fields): Shape => object({ ...fields, annotations, _meta: innerMeta });
  const kinds = new Map<unknown, [introduced: Revision, Shape]>([
    ["text", [EARLIEST, kind({ text: required(text) })]],
    ["image", [EARLIEST, kind(media)]],
    ["audio", ["2025-03-26", kind(media)]],
    ["resource", [EARLIEST, kind(embedded)]],
    ["resource_link", ["2025-06-18", resource]],
  ]);
  const unknownKind = object({ type: required(oneOf(...([...kinds.keys()] as string[]))) });
  return (value, walk) => {
    if (!isObject(value)) return anyObject(value, walk);
    const [introduced, shape] = kinds.get(value.type) ?? [EARLIEST, unknownKind];
    if (walk.revision >= introduced) return shape(value, walk);
    walk.fault(`is a block of type "${value.type}", which revision ${walk.revision} does not have`);
  };
}

export const toolBlock = block(
  { data: required(all(formatted(base64Fault), padded)), mimeType: required(text) },
  { resource: required(resourceContents) },
);

export const promptBlock = block(
  {
    data: required(all(formatted(base64Fault), padded), "prompts/media-encoded"),
    mimeType: required(formatted(mimeTypeFault), "prompts/media-encoded"),
  },
  { resource: required(under("prompts/embedded-complete", contentsWith({ mimeType: required(text) }))) },
);
