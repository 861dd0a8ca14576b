import { encodingOf } from "../read-text.js";

/** The bytes of `text` in the encoding of `model`, with a byte order mark if that has one. */
export function encodeLike(text: string, model: Buffer = Buffer.alloc(0)): Buffer {
  const encoding = encodingOf(model);
  const encode = (part: string): Buffer => {
    if (encoding === "utf-8") return Buffer.from(part);
    return encoding === "utf-16le" ? Buffer.from(part, "utf16le") : Buffer.from(part, "utf16le").swap16();
  };
  const mark = encode("\ufeff");
  return model.subarray(0, mark.length).equals(mark) ? Buffer.concat([mark, encode(text)]) : encode(text);
}
