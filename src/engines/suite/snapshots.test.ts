import { existsSync, linkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import { Redactor } from "../../base/secrets/redact.js";
import { SnapshotStore, snapshotNameFault } from "./snapshots.js";

test("a name that Windows reserves is refused there, and only there", () => {
  for (const name of ["tools:list", "why?", 'say "hi"', "NUL", "com1.old", "aux/list"]) {
    expect(snapshotNameFault(name, "win32"), name).toContain("on Windows");
    expect(snapshotNameFault(name, "linux"), name).toBeUndefined();
  }
  for (const name of ["console", "tools/null", "weather[서울]"])
    expect(snapshotNameFault(name, "win32")).toBeUndefined();
});

test("two names for one file, as on a disk that ignores case, do not overwrite each other", () => {
  const { dir, path, read } = scratch();
  const store = new SnapshotStore({ snapshotsDir: dir, updateSnapshots: true });
  const check = (name: string) =>
    store.check(name, { result: name, comparable: (value) => value, redactor: new Redactor() }, true);
  expect(check("seoul").passed).toBe(true);
  if (!existsSync(path("Seoul.json"))) linkSync(path("seoul.json"), path("Seoul.json"));
  expect(check("Seoul")).toMatchObject({ passed: false, message: expect.stringContaining("are one file") });
  expect(read("seoul.json")).toBe('"seoul"\n');
});
