import type { Browser } from "playwright-core";
import { type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { fails } from "../../../base/report/finding.js";
import type { AssertionResult } from "../../../base/report/report.js";
import { DEFAULT_TIMEOUT_MS } from "../../../services/client/connect.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { requireBrowser } from "../../apps/browser/find-browser.js";
import { launchBrowser, withBrowser } from "../../apps/browser/launch.js";
import { interact } from "../../apps/interact.js";
import type { Rendering } from "../../apps/rendering.js";
import { findingsOf } from "../../apps/view/fault.js";
import { ViewRequests } from "../../apps/view-requests.js";
import { readViewSource } from "../../apps/view-source.js";
import type { Act, AttemptContext, Test } from "../model.js";

export interface Rendered {
  rendering: Rendering;
  /** What the rendering itself has to say, before any assertion. */
  results: AssertionResult[];
}

/** Finds the browser and the view before the tool is called. Returns the function that renders its result. */
export async function prepareRender(
  test: Test,
  { params, render = {} }: Act,
  { connection, signal, allowsTool, share, network = {}, timeoutMs = DEFAULT_TIMEOUT_MS }: AttemptContext,
): Promise<(result: JsonObject) => Promise<Rendered>> {
  requireBrowser();
  const { steps = [], allowTools, theme, width } = render;
  const source = await readViewSource(connection, textAt(params, "name") ?? "", signal);
  const isListed = allowlist(allowTools);
  const requests = new ViewRequests(connection, {
    // The suite's list allows what the test's does not narrow.
    allowsTool: (name) => (allowTools ? isListed(name) && allowsTool?.(name) !== false : allowsTool?.(name) === true),
    helpFor: (name) => `If it is safe to call, list "${name}" in allowTools, under render or for the suite.`,
  });
  const { redactor } = connection.log;
  const settings = {
    source,
    requests,
    network,
    redactor,
    signal,
    theme,
    width,
    timeoutMs: test.timeoutMs ?? timeoutMs,
  };
  return async (result) => {
    const show = (open: Browser): Promise<Rendering> =>
      interact(open, settings, objectAt(params, "arguments") ?? {}, result, steps);
    const rendering = await (share ? share(launchBrowser).then(show) : withBrowser(show));
    const { location } = test.act.at;
    const results = findingsOf(rendering.faults, source.name).map((finding): AssertionResult => {
      const { rule, level, message, help } = finding;
      const isBlankByUs = rule === "apps/withheld" && level === "warning";
      const passed = !fails(finding) && !isBlankByUs;
      return {
        assertion: { kind: "render", label: rule },
        passed,
        message,
        help,
        location: passed ? undefined : location,
      };
    });
    if (rendering.stopped) {
      const message = `Step ${rendering.stopped.step} could not be taken: ${rendering.stopped.why}.`;
      const help = `The view shows ${connection.log.excerpt(JSON.stringify(rendering.text), 300)}.`;
      results.push({ assertion: { kind: "render" }, passed: false, message, help, location });
    }
    return { rendering, results };
  };
}
