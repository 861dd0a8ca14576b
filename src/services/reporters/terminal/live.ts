import type { ProgressEvent } from "../../../base/report/events.js";
import { isFailure, isSuccess, type Report, type SuiteResult, type TestResult } from "../../../base/report/report.js";
import { en } from "../../../base/text/locales/en/index.js";
import { printableLine } from "../common/printable.js";
import { namedParts, testsBySuite } from "../common/summary.js";
import { drawComparison } from "./comparison.js";
import { drawLint } from "./host-matrix.js";
import { drawLoad, drawLoadProgress } from "./load.js";
import { drawOverview } from "./overview.js";
import { drawSections } from "./sections.js";
import { type Style, styleFor } from "./style.js";
import { drawSummary, drawVerdict } from "./summary.js";
import { drawSuiteHeading, drawTest } from "./test-lines.js";

export interface Screen {
  /** Adds whole lines. */
  print(text: string): void;
  /** Shows a line that the next one replaces, where there is a terminal to show it on. */
  status(line: string): void;
}

interface Section {
  suite?: SuiteResult;
  /** Drawn, but waiting for the suites before this one to end. */
  held: string[];
  /** Tests that are rules, which are drawn together. */
  rules?: TestResult[];
  hasHeading?: boolean;
  hasEnded?: boolean;
  skips?: { reason: string; count: number };
}

// A filter or a failed setup skips many tests for one reason, so only the first few are listed.
const MOST_SKIPS_IN_A_ROW = 10;
const BAR_WIDTH = 16;
// A write for each test of a fast suite would take longer than the tests.
const FRAME_MS = 30;

/** Shows tests as they finish. Suites that run side by side still appear one after another. */
export class TerminalReporter {
  readonly #sections = new Map<string, Section>();
  #progress = { done: 0, failed: 0, total: 0 };
  /** The suites of which a test was shown. */
  readonly #followed = new Set<string>();
  #running: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly style: Style,
    private readonly isVerbose = false,
  ) {}

  onEvent(event: ProgressEvent): void {
    if (event.type === "plan") {
      for (const name of event.suites) this.#sections.set(name, { held: [] });
      this.#progress.total = event.tests;
    } else if (event.type === "started") {
      this.#running = event.testId;
    } else if (event.type === "progress") {
      const { done, total, testId, load } = event;
      if (load) this.screen.status(`  ${drawBar(done, total)}  ${drawLoadProgress(load, this.style)}`);
      else this.#running = `${drawBar(done, total)} ${done}/${total} ${testId}`;
    } else if (event.type === "finished") {
      this.#addTest(event.test);
    } else {
      const section = this.#sectionOf(event.suite.name);
      section.suite = event.suite;
      if (event.type === "ended") this.#end(section);
    }
    if (event.type === "ended") this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), FRAME_MS).unref();
  }

  /** Each part with its own verdict. One whose tests were not followed, as in a merged report, is shown whole. */
  finish(report: Report): void {
    const { screen, style } = this;
    this.#running = undefined;
    this.#flush();
    screen.status("");
    if (report.notChecked) return void screen.print(drawOverview(report, style, this.isVerbose));
    const parts = namedParts(report);
    if (parts.length === 0) return void this.#show(report, this.#followed.size > 0);
    const followed = new Set(this.#followed);
    for (const part of parts) {
      screen.print(style.bold(`── ${part.kind} ──`));
      this.#show(
        part,
        part.tests.some(({ suite }) => followed.has(suite)),
      );
      screen.print("");
    }
    const marks = parts.map((part) => `${isSuccess(part) ? style.green("✓") : style.red("✗")} ${part.kind}`);
    screen.print(`${marks.join("  ")}\n${drawVerdict(report, style)}`);
  }

  #show(part: Report, isFollowed: boolean): void {
    const { screen, style, isVerbose } = this;
    if (part.comparison) return void screen.print(drawComparison(part, part.comparison, style, isVerbose));
    if (part.hostMatrix) return void screen.print(drawLint(part, part.hostMatrix, style, isVerbose));
    if (part.load) screen.print(drawLoad(part, part.load, style, isVerbose));
    for (const { suite, tests } of isFollowed || part.load ? [] : testsBySuite(part)) {
      this.onEvent({ type: "connected", suite });
      for (const test of tests) this.onEvent({ type: "finished", test });
      this.onEvent({ type: "ended", suite });
    }
    screen.print(drawSummary(part, style, isVerbose));
  }

  #sectionOf(name: string): Section {
    const section = this.#sections.get(name) ?? { held: [] };
    this.#sections.set(name, section);
    return section;
  }

  #addTest(test: TestResult): void {
    const section = this.#sectionOf(test.suite);
    this.#followed.add(test.suite);
    this.#progress.done++;
    if (isFailure(test)) this.#progress.failed++;
    if (!section.hasHeading)
      section.held.push(drawSuiteHeading(section.suite ?? { name: test.suite, file: "", durationMs: 0 }, this.style));
    section.hasHeading = true;
    if (test.section) {
      section.rules = [...(section.rules ?? []), test];
      return;
    }
    if (section.rules) this.#endRules(section);
    if (test.skipReason !== section.skips?.reason) this.#endSkips(section);
    if (test.skipReason && !this.isVerbose) {
      section.skips ??= { reason: test.skipReason, count: 0 };
      if (++section.skips.count > MOST_SKIPS_IN_A_ROW) return;
    }
    section.held.push(drawTest(test, this.style, this.isVerbose));
  }

  #endSkips(section: Section): void {
    const { style } = this;
    const hidden = (section.skips?.count ?? 0) - MOST_SKIPS_IN_A_ROW;
    if (hidden > 0) section.held.push(`  ${style.yellow("○")} ${style.dim(style.messages.report.sameReason(hidden))}`);
    section.skips = undefined;
  }

  #endRules(section: Section): void {
    section.held.push(...drawSections(section.rules ?? [], this.style, this.isVerbose));
    section.rules = undefined;
  }

  #end(section: Section): void {
    this.#endRules(section);
    this.#endSkips(section);
    if (section.hasHeading) section.held.push("");
    section.hasEnded = true;
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [name, section] of this.#sections) {
      if (section.held.length > 0) this.screen.print(section.held.splice(0).join("\n"));
      if (!section.hasEnded) break;
      this.#sections.delete(name);
    }
    if (this.#running !== undefined) this.#showStatus(this.#running);
  }

  #showStatus(testId: string): void {
    const { style } = this;
    const { done, failed, total } = this.#progress;
    // The total of an engine that finds its suites as it goes is not known yet.
    const counts =
      total <= done
        ? ""
        : `${Math.min(done, total)}/${total}${failed > 0 ? `, ${style.messages.report.failed(failed)}` : ""}`;
    this.screen.status(`  ${style.cyan("›")} ${printableLine(testId, 60)}  ${style.dim(counts)}`);
  }
}

function drawBar(done: number, total: number): string {
  const filled = Math.floor(BAR_WIDTH * Math.min(1, done / total));
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)}`;
}

/** Renders a whole report at once, in English and without colour. */
export function renderTerminal(report: Report): string {
  const lines: string[] = [];
  const screen = { print: (text: string) => void lines.push(text), status: () => {} };
  new TerminalReporter(screen, styleFor({}, en, {})).finish(report);
  return `${lines.join("\n")}\n`;
}
