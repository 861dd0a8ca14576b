import { type Json, type Steps, valueAt } from "../json/value.js";

/** The steps of an RFC 6901 pointer into `root`, which alone can tell the index 0 from the key "0". */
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
