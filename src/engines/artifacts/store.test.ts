import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import { SeededRandom } from "../../base/schema/generate/seeded-random.js";
import { bodiesOf } from "./document.js";
import { readArtifactFile, replaceArtifactFile } from "./file.js";
import { ArtifactStore } from "./store.js";

const HEADINGS = {
  impact: "## Impact",
  owner: "## OWNER  ",
  source_refs: "## Source References",
  위험: "## 위험",
  a_b: "## A - b!",
};
const PROSE = [
  "Plain text, with a trailing space. ",
  "",
  "\tIndented $& $1 \u2028 😀",
  "### Human-in-the-loop Index\n\n| a | b |\n|---|---|",
  "```md\n## Impact\n~~~\n```",
  "~~~~\n## Not a section\n~~~\n~~~~",
  "- ```\n  ## in a list\n  ```",
  "---\ntitle: not front matter",
  "##no space",
];
const ENCODINGS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\ufeff${text}`),
  (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
];
const FRONT = "---\ntype: risk\n---\n";

function storeOf(content: string | Buffer) {
  const { dir, write, path } = scratch({ "a.md": content });
  return { dir, write, store: new ArtifactStore(dir), bytes: () => readFileSync(path("a.md")) };
}

test("an update preserves every character that it did not edit, and saves as UTF-8", async () => {
  const { dir, write, bytes } = storeOf("");
  for (let seed = 0; seed < 300; seed++) {
    const rng = new SeededRandom(seed);
    const prose = () => Array.from({ length: rng.between(0, 4) }, () => `${rng.pick(PROSE)}\n`).join("");
    const [lineEnd, encode] = [rng.pick(["\n", "\r\n", "\r"]), rng.pick(ENCODINGS)];
    // The file is built from parts, so the expected bytes need no parser.
    const head = (status: string, updated: string) =>
      `---\nid:a\n# a comment\ntitle: A: B\n${status}\nlinks:\n  status: nested\ntype: 'risk'\n${updated}\n--- \n# Own heading\nFocus: f\n${preamble}`;
    const preamble = prose();
    const keys = Object.keys(HEADINGS);
    const sections = Array.from({ length: rng.between(1, 7) }, () => ({ key: rng.pick(keys), body: prose() }));
    const { key } = rng.pick(sections);
    const [body, setsStatus] = [rng.pick(["", `New ${seed}\n\n${rng.pick(PROSE)}`.trim()]), rng.chance(0.5)];
    const ofKey = sections.filter((section) => section.key === key);
    const isSame = body === "" && ofKey.every((section) => section.body.trim() === "");
    const asWritten = (section) => `${HEADINGS[section.key]}\n${section.body}`;
    const edited = sections.map((section) => {
      if (section.key !== key || isSame) return asWritten(section);
      const gap = section === sections.at(-1) ? "" : "\n";
      return section === ofKey[0] ? `${HEADINGS[key]}\n${body && `\n${body}\n`}${gap}` : "";
    });
    const saved = (text: string) => text.replaceAll("\n", lineEnd);

    write("a.md", encode(saved(head("status:  open ", "updated: never") + sections.map(asWritten).join(""))));
    const changes = { status: setsStatus ? 'a "b"' : " ", ...(body ? { set: { [key]: body } } : { clear: [key] }) };
    const { document } = await new ArtifactStore(dir).update("a", changes);
    const updated = `updated: "${document.fields.get("updated").value}"`;
    const expected = saved(head(setsStatus ? 'status: "a \\"b\\""' : "status:  open ", updated) + edited.join(""));
    expect(bytes().toString(), `seed ${seed}`).toBe(expected);
    expect(bodiesOf(document).get(key), `seed ${seed}`).toBe(body);
  }
});

test("mixed line ends and a last line with none stay, and new sections go in file order", async () => {
  const { store, bytes } = storeOf("---\ntype: risk\r\nupdated: x\n---\r\n## Impact\r\ni\r\n## Zebra\nz");
  await store.update("a", {
    set: { "Review dates": "r", description: "d", source_references: "s", zz: "" },
    clear: ["absent"],
  });
  expect(
    bytes()
      .toString()
      .replace(/"20.*"/, "now"),
  ).toBe(
    "---\ntype: risk\r\nupdated: now\n---\r\n## Description\n\nd\n\n## Impact\r\ni\r\n## Source References\n\ns\n\n## Review Dates\n\nr\n\n## Zebra\nz\n\n## Zz\n",
  );
});

test("both spellings of Source References are one section", async () => {
  const { store, bytes } = storeOf(`${FRONT}## Source References\n\na\n\n## Source Refs\n\nb\n`);
  expect([...bodiesOf(store.get("a").document)]).toEqual([["source_refs", "a\n\nb"]]);
  await store.update("a", { set: { source_refs: "c" } });
  expect(bytes().toString().match(/## .*/g)).toEqual(["## Source References"]);
  await expect(store.update("a", { set: { source_refs: "c", "Source References": "d" } })).rejects.toThrow(
    "Two of the given keys",
  );
});

test("headings that differ only in what a key drops stay sections of their own", async () => {
  const { store } = storeOf(`${FRONT}## Impact 영향\ni\n## API 설계\ndesign\n## C++\nplus\n## C#\nsharp\n`);
  expect([...bodiesOf(store.get("a").document).keys()]).toEqual(["impact", "api", "c++", "c#"]);
  await store.update("a", { set: { "API 보안": "first", "c#": "new", impact: "j" } });
  const { document } = await store.update("a", { set: { "API 보안": "safety" } });
  expect(Object.fromEntries(bodiesOf(document))).toEqual({
    impact: "j",
    api_설계: "design",
    api_보안: "safety",
    "c++": "plus",
    "c#": "new",
  });
});

test("a body can neither start a section nor swallow the next", async () => {
  const { store } = storeOf(`${FRONT}## Impact\n\n## Owner\n\n\`\`\`\nkept\n\`\`\`\n`);
  const { document } = await store.update("a", {
    title: 'x"\nstatus: forged',
    set: { impact: "a\r## Owner\n```js\n## code" },
  });
  expect(Object.fromEntries(bodiesOf(document))).toEqual({
    impact: "a\n### Owner\n```js\n## code\n```",
    owner: "```\nkept\n```",
  });
  expect([...document.fields.keys()]).toEqual(["type", "title", "updated"]);
});

test("a fence that the author left open hides nothing, and stops an edit that it would spoil", async () => {
  const text = `${FRONT}## Impact\n\`\`\`\n## Owner\nMe\n`;
  const { store, bytes } = storeOf(text);
  expect(bodiesOf(store.get("a").document).get("owner")).toBe("Me");
  await expect(store.update("a", { set: { owner: "```\nx\n```" } })).rejects.toThrow(
    "the code fence on line 5 is not closed",
  );
  expect(bytes().toString()).toBe(text);
});

test("a file that was saved between the read and the write is not replaced", () => {
  const { dir, write, bytes } = storeOf(FRONT);
  const old = readArtifactFile(dir, "a");
  write("a.md", `${FRONT}Saved.`);
  expect(replaceArtifactFile(old, old.document)).toBeUndefined();
  expect(bytes().toString()).toBe(`${FRONT}Saved.`);
});

test("an update of one part does not free the next to overwrite an editor's change of another", async () => {
  const { store, write, bytes } = storeOf(`${FRONT}## Impact\nOld.\n`);
  store.get("a");
  write("a.md", `${FRONT}## Impact\nTyped.\n`);
  const updates = [{ status: "open" }, { status: "done" }, { set: { impact: "Mine." } }];
  const outcomes = await Promise.allSettled(updates.map((changes) => store.update("a", changes)));
  expect(outcomes.map(({ reason }) => reason?.fault)).toEqual([undefined, undefined, "conflict"]);
  expect(bytes().toString()).toContain("Typed.");
});
