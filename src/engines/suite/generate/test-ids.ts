import type { TestDraft } from "./tool-test.js";

export function slug(name: string): string {
  const dashed = name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "");
  return dashed.slice(0, 50) || "unnamed";
}

export function withUniqueIds(tests: TestDraft[]): TestDraft[] {
  const wanted = new Set(tests.map(({ id }) => id));
  const used = new Set<string>();
  return tests.map((test) => {
    let { id } = test;
    for (let number = 2; used.has(id) || (id !== test.id && wanted.has(id)); number++) id = `${test.id}-${number}`;
    used.add(id);
    return { ...test, id };
  });
}
