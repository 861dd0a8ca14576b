import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

/** Every folder of src/, from the top floor down. A floor imports only from itself and from those below it. */
const FLOORS = {
  faces: "agent cli compat demo library terminal web",
  engines: "apps artifacts check conformance contract diff explore fuzz lint load recording suite validate",
  services: "auth client config reporters serving",
  wire: "protocol target trace transport",
  base: "files json report schema secrets text util",
};

type Import = [from: string, to: string];

const SRC = fileURLToPath(new URL("../src", import.meta.url));
const files = globSync("**/*.ts", { cwd: SRC, ignore: ["**/*.test.ts"] }).sort();
const imports = files.flatMap((file) => importsIn(file, readFileSync(`${SRC}/${file}`, "utf8")));

const floorOf = (file: string) => Object.keys(FLOORS).indexOf(file.split("/")[0]);
const folderOf = (file: string) => file.split("/", 2).join("/");

function importsIn(file: string, text: string): Import[] {
  const paths = text.matchAll(/\b(?:from |import |import\(\s*)"(\.[^"]*)\.js"/g);
  return [...paths].map(([, path]) => [file, posix.join(file, "..", `${path}.ts`)]);
}

function cyclesIn(edges: Import[]): string[] {
  const targets = new Map<string, Set<string>>();
  for (const [from, to] of edges) if (from !== to) targets.set(from, (targets.get(from) ?? new Set()).add(to));
  const seen = new Set<string>();
  function visit(node: string, path: string[]): string[] {
    if (path.includes(node)) return [[...path.slice(path.indexOf(node)), node].join(" → ")];
    if (seen.has(node)) return [];
    seen.add(node);
    return [...(targets.get(node) ?? [])].flatMap((next) => visit(next, [...path, node]));
  }
  return [...targets.keys()].flatMap((node) => visit(node, []));
}

test("the table has every folder, and no other", () => {
  const listed = Object.entries(FLOORS).flatMap(([floor, names]) => names.split(" ").map((name) => `${floor}/${name}`));
  expect([...new Set(files.map(folderOf))].sort()).toEqual(listed.sort());
});

test("no import points up, or out of src/", () => {
  expect(imports.filter(([from, to]) => floorOf(to) < floorOf(from))).toEqual([]);
});

test("no files form a cycle", () => {
  expect(cyclesIn(imports)).toEqual([]);
});

test("no folders of the table form a cycle", () => {
  expect(cyclesIn(imports.map(([from, to]) => [folderOf(from), folderOf(to)]))).toEqual([]);
});

test("a cycle is found through imports of every kind", () => {
  const texts = {
    "a.ts": 'import type {\n  B,\n} from "./x/b.js";',
    "x/b.ts": 'export * from "../c.js";',
    "c.ts": 'await import(\n  "./d.js"\n);',
    "d.ts": 'import "./a.js";',
  };
  const edges = Object.entries(texts).flatMap(([file, text]) => importsIn(file, text));
  expect(cyclesIn(edges)).toEqual(["a.ts → x/b.ts → c.ts → d.ts → a.ts"]);
});
