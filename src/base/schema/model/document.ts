import { entriesOf, isObject, type Json, type JsonObject, type Steps, textAt, valueAt } from "../../json/value.js";
import { fromPointer } from "./pointer.js";
import { DEFAULT_DIALECT, type Dialect, dialectOf, refHidesSiblings, type Shape, shapeOf } from "./vocabulary.js";

export const REF_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"] as const;
export type RefKeyword = (typeof REF_KEYWORDS)[number];

/** A subschema, where it is, and the URI that its references are relative to. */
export interface SchemaLocation {
  schema: Json;
  steps: Steps;
  base: string;
}

export type Resolution = { target: Json } | { fault: string };

const ROOT_URI = "https://schema.invalid/root";

/** One schema with all its subschemas, and what its references point to. Nothing is ever fetched. */
export class SchemaDocument {
  readonly dialect: Dialect;
  readonly places = new Map<JsonObject, SchemaLocation>();
  readonly #byUri = new Map<string, SchemaLocation>();
  readonly #refs = new WeakMap<JsonObject, Resolution | undefined>();

  constructor(readonly root: Json) {
    this.dialect = dialectOf(root) ?? DEFAULT_DIALECT;
    this.#visit({ schema: root, steps: [], base: ROOT_URI });
    // Anything that is referenced counts as a schema, even under an unknown keyword such as OpenAPI's `components`.
    for (const [schema, { base }] of this.places) {
      const target = typeof schema.$ref === "string" && this.#find(schema.$ref, base);
      if (typeof target === "object") this.#visit(target);
    }
  }

  /** Undefined if `schema` has no such reference. */
  resolve(schema: JsonObject, keyword: RefKeyword): Resolution | undefined {
    if (schema[keyword] === undefined) return undefined;
    if (keyword !== "$ref") return this.#resolve(schema, keyword);
    if (!this.#refs.has(schema)) this.#refs.set(schema, this.#resolve(schema, keyword));
    return this.#refs.get(schema);
  }

  #resolve(schema: JsonObject, keyword: RefKeyword): Resolution | undefined {
    const ref = shapeOf(keyword, this.dialect) && textAt(schema, keyword);
    if (ref === undefined) return undefined;
    const found = this.#find(ref, this.places.get(schema)?.base ?? ROOT_URI);
    const named = `the reference ${JSON.stringify(ref)}`;
    if (found === "remote") return { fault: `${named} leads outside the schema, and is never fetched` };
    if (found === "missing") return { fault: `${named} leads to nothing` };
    if (!isObject(found.schema) && typeof found.schema !== "boolean") return { fault: `${named} leads to no schema` };
    if (keyword === "$ref") return { target: found.schema };
    const [anchor, name] =
      keyword === "$dynamicRef" ? ["$dynamicAnchor", ref.split("#")[1]] : ["$recursiveAnchor", true];
    if (name === undefined || valueAt(found.schema, anchor) !== name) return { target: found.schema };
    // The outermost anchor in scope wins, and the root is always in scope.
    const rivals = [...this.places.values()].filter((place) => valueAt(place.schema, anchor) === name);
    const rootBase = this.#byUri.get(ROOT_URI)?.base;
    const winner = rivals.length === 1 ? found : rivals.find(({ base }) => base === rootBase);
    return winner
      ? { target: winner.schema }
      : { fault: `${named} has several dynamic targets, which is not supported` };
  }

  /** What the references of a subschema point to. */
  targetsOf(schema: JsonObject): Json[] {
    const targets: Json[] = [];
    for (const keyword of REF_KEYWORDS) {
      const resolution = this.resolve(schema, keyword);
      if (resolution && "target" in resolution) targets.push(resolution.target);
    }
    return targets;
  }

  #visit({ schema, steps, base: outerBase }: SchemaLocation): void {
    if (!isObject(schema) || this.places.has(schema)) return;
    const isHidden = refHidesSiblings(this.dialect) && schema.$ref !== undefined && steps.length > 0;
    const id = isHidden ? undefined : textAt(schema, this.dialect === "draft-04" ? "id" : "$id");
    const [base, idAnchor] = (id === undefined ? undefined : splitUri(id, outerBase)) ?? [outerBase];
    const place = { schema, steps, base };
    this.places.set(schema, place);
    if (steps.length === 0 || (id ?? schema.$anchor ?? schema.$dynamicAnchor) !== undefined) {
      const anchors = [idAnchor, textAt(schema, "$anchor"), textAt(schema, "$dynamicAnchor")].filter(Boolean);
      for (const uri of [ROOT_URI, base, ...anchors.map((anchor) => `${base}#${anchor}`)]) {
        if (!this.#byUri.has(uri)) this.#byUri.set(uri, place);
      }
    }
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (typeof value !== "object") continue;
      for (const [inner, child] of subschemasIn(value, shapeOf(keyword, this.dialect))) {
        this.#visit({ schema: child, steps: [...steps, keyword, ...inner], base });
      }
    }
  }

  #find(ref: string, base: string): SchemaLocation | "remote" | "missing" {
    const [uri = "", fragment = ""] = splitUri(ref, base) ?? [];
    const resource = this.#byUri.get(uri);
    if (!resource) return ref.startsWith("#") ? "missing" : "remote";
    if (fragment === "") return resource;
    if (!fragment.startsWith("/")) return this.#byUri.get(`${uri}#${fragment}`) ?? "missing";
    let place = resource;
    for (const step of fromPointer(fragment, resource.schema)) {
      const schema = valueAt(place.schema, step);
      if (schema === undefined) return "missing";
      const known = isObject(schema) ? this.places.get(schema) : undefined;
      place = known ?? { schema, steps: [...place.steps, step], base: place.base };
    }
    return place;
  }
}

const documents = new WeakMap<JsonObject, SchemaDocument>();

export function documentOf(root: Json): SchemaDocument {
  if (!isObject(root)) return new SchemaDocument(root);
  const document = documents.get(root) ?? new SchemaDocument(root);
  documents.set(root, document);
  return document;
}

/** The values that stand where a keyword of this shape takes schemas. */
export function subschemasIn(value: Json, shape: Shape | undefined): [Steps, Json][] {
  if (shape === "schema" || (shape === "schemaOrList" && !Array.isArray(value))) return [[[], value]];
  if (shape === "schemaList" || shape === "schemaOrList") {
    return Array.isArray(value) ? value.map((item, index) => [[index], item]) : [];
  }
  if (!isObject(value) || (shape !== "schemaMap" && shape !== "patternMap" && shape !== "dependencyMap")) return [];
  const entries = entriesOf(value).filter(([, child]) => shape !== "dependencyMap" || !Array.isArray(child));
  return entries.map(([key, child]) => [[key], child]);
}

/** The absolute URI without its fragment, and the decoded fragment. */
function splitUri(ref: string, base: string): [string, string] | undefined {
  const [address = "", ...rest] = ref.split("#");
  if (address !== "" && !URL.canParse(address, base)) return undefined;
  const uri = address === "" ? base : new URL(address, base).href;
  try {
    return [uri, decodeURIComponent(rest.join("#"))];
  } catch {
    // Generators forget to escape a `%` in a name.
    return [uri, rest.join("#")];
  }
}
