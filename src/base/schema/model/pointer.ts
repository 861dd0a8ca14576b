import type { Path } from "../../json/path.js";
import { formatSteps } from "../../json/steps.js";
import { type Json, type Steps, valueAt } from "../../json/value.js";

/** The steps of an RFC 6901 pointer. `root` is needed to tell the index 0 from the key "0". */
export function fromPointer(pointer: string, root: Json): Steps {
  let value: Json | undefined = root;
  const [, ...tokens] = pointer.split("/");
  return tokens.map((token) => {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    const step = Array.isArray(value) && /^\d+$/.test(key) ? Number(key) : key;
    value = valueAt(value, step);
    return step;
  });
}

/** A pointer as a Path. Its text is a JSONPath, as in every other message about a place. */
export function pointerPath(pointer: string): Path {
  const trace: Path["trace"] = (root) => {
    const steps = fromPointer(pointer, root);
    const found = steps.findIndex((_, index) => valueAt(root, ...steps.slice(0, index + 1)) === undefined);
    const reached = found === -1 ? steps : steps.slice(0, found);
    const missing = found === -1 ? undefined : String(steps[found]);
    return { reached: { steps: reached, value: valueAt(root, ...reached) as Json }, missing };
  };
  const likelySteps = fromPointer(pointer, null).map((step) => (/^\d+$/.test(String(step)) ? Number(step) : step));
  return {
    text: formatSteps(likelySteps),
    isSingular: true,
    isLenient: false,
    hasPattern: false,
    trace,
    select(root) {
      const { reached, missing } = trace(root);
      return missing === undefined ? [reached] : [];
    },
  };
}
