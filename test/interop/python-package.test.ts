import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, type TestContext, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { need } from "../support/needs.js";
import { scratch } from "../support/scratch.js";

/** Installs python/ into a new environment, beside the built commands. Returns a way to run programs there. */
async function install(context: TestContext) {
  const python = process.env.MCPWB_PYTEST_PYTHON ?? "python3";
  const hasTools = spawnSync(python, [
    "-c",
    "import pytest, setuptools; assert int(setuptools.__version__.split('.')[0]) >= 77",
  ]);
  const reason = `${python} lacks pytest or setuptools 77. Set MCPWB_PYTEST_PYTHON to a Python that has them.`;
  need(context, hasTools.status === 0 ? python : undefined, reason);

  const { path } = scratch();
  const env = {
    PATH: [path("venv/bin"), path("commands"), process.env.PATH].join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    PYTEST_ADDOPTS: "-p no:cacheprovider",
  };
  const run = (...program: string[]) => workbench([], { program, cwd: ROOT, env: { ...env, HOME: path("home") } });
  mkdirSync(path("commands"));
  const { bin } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const name of Object.keys(bin)) symlinkSync(join(ROOT, bin[name]), path(`commands/${name}`));
  // A copy, since building leaves files beside the source.
  cpSync(join(ROOT, "python"), path("source"), { recursive: true });
  for (const step of [
    [python, "-m", "venv", "--system-site-packages", "--without-pip", path("venv")],
    ["python", "-m", "pip", "install", "--no-index", "--no-build-isolation", path("source")],
  ]) {
    const { code, stderr } = await run(...step);
    expect(code, stderr).toBe(0);
  }
  return run;
}

test("installed, the Python package passes its own tests and the example's", async (context) => {
  const run = await install(context);
  const { code, stdout } = await run("python", "-m", "pytest", "python/tests", "examples/python");
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/^plugins: .*mcpwb/m);
  expect(stdout).toMatch(/^=+ \d+ passed in /m);

  for (const name of ["mcpwb", "mcp_probe", "mcp_breakbench"]) {
    const found = await run("python", "-c", `import ${name}; print(${name}.__file__)`);
    expect(existsSync(join(dirname(found.stdout), "py.typed")), name).toBe(true);
  }

  const examples = await run("mcp-workbench", "run", "examples/python", "--strict", "--json");
  expect([examples.code, examples.json.passed, examples.json.total]).toEqual([0, 3, 3]);
  const conformance = await run(
    "mcp-workbench",
    "conformance",
    "--strict",
    "--allow-tools=echo",
    "--",
    "python",
    "examples/python/echo_server.py",
  );
  expect(conformance.code, conformance.stdout).toBe(0);
});
