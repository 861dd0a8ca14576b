// What `app` does before it needs a browser. test/interop/views.test.ts has the rest.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workbench } from "./support/cli.js";
import { scratch } from "./support/scratch.js";

const SERVER = ["--", process.execPath, join(ROOT, "test", "fixtures", "views-server.mjs"), "sound"];

test("without a browser, app says so and calls nothing, and check lists the views as not checked", async () => {
  const project = scratch({ "notes.png": "my notes" });
  const options = { cwd: project.dir, env: { CHROME_PATH: project.path("none"), CALLS: project.path("calls") } };
  const app = await workbench(["app", "sound", ...SERVER], options);
  expect([app.code, app.stderr]).toEqual([1, expect.stringContaining("downloads none")]);
  const kept = await workbench(["app", "sound", "--screenshot", "notes.png", ...SERVER], options);
  expect([kept.stderr, project.read("notes.png")]).toEqual([expect.stringContaining("not a PNG image"), "my notes"]);
  expect(existsSync(project.path("calls"))).toBe(false);

  const flags = ["--json", "--allow-tools", "sound", "--ignore", "fuzz,lint"];
  const { json } = await workbench(["check", ...flags, ...SERVER], options);
  expect(json.parts.map(({ kind }) => kind)).not.toContain("app");
  expect(json.notChecked).toContainEqual({ kind: "views", count: 1, command: expect.stringContaining("--only app") });
});
