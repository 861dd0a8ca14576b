import { expect, test } from "vitest";
import { type Document, parseAnyYaml, parseSimpleYaml } from "./yaml.js";

const SAMPLE = `# A comment.
name: a b#c  # and another
empty:
tests:
  - id: call-1
    act:
      args: { n: 007, big: 12345678901234567890, list: [1.0, -2, "x\\u00e9\\n", 'it''s', {}], url: http://h:1/p }

    assert:
    - path: $.content[0].text
      equals: False
    -   - ~
        - 1e3 or so
  - \${{ vars.x }} 서울 😀
last:
  ""
`;
const PIECES = [
  ..." \n:-#,[]{}'\"\\&*!|>?%@.0a\t\r\u00a0\u2028",
  ": ",
  "- ",
  " #",
  "\n  ",
  "\r\n",
  "id: ",
  "null",
  "<<",
  "---",
  "...",
  "0x1F",
  ".inf",
  "__proto__",
  "",
];

/** Every value, with all that can be asked about it. */
function everything(document: Document, value = document.value, steps = []) {
  const own = [steps, document.locate(steps), document.locate(steps, "key"), document.plainText(steps)];
  if (!Array.isArray(value) && value?.constructor !== Object) return [own, typeof value, value];
  const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return [own, Array.isArray(value), children.map(([step, child]) => everything(document, child, [...steps, step]))];
}

test.for(["\n", "\r\n"])("the common forms are read as the library reads them, with %j", (lineEnd) => {
  const text = SAMPLE.replaceAll("\n", lineEnd);
  expect(everything(parseSimpleYaml(text, "f"))).toEqual(everything(parseAnyYaml(text, "f")));
});

test("whatever is changed, it gives up or agrees with the library", () => {
  const rounds = 2000;
  let [seed, accepted] = [1, 0];
  const below = (bound: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  for (let round = 0; round < rounds; round++) {
    let text = SAMPLE;
    for (let edits = 1 + below(3); edits > 0; edits--) {
      const at = below(text.length);
      text = text.slice(0, at) + PIECES[below(PIECES.length)] + text.slice(at + [0, 0, 1, 2, 9, 400][below(6)]);
    }
    const simple = parseSimpleYaml(text, "f");
    if (!simple) continue;
    accepted++;
    const [ours, theirs] = [everything(simple), everything(parseAnyYaml(text, "f"))];
    if (JSON.stringify(ours) !== JSON.stringify(theirs)) expect(ours, text).toEqual(theirs);
  }
  expect(accepted).toBeGreaterThan(rounds / 10);
});
