// Which findings a run reports: `only`, `ignore` and the baseline, in one way for every check.
import type { Finding } from "../../base/report/finding.js";
import { usageProblem } from "../../base/report/problem.js";
import { countTests, failsRun, partsOf, type Report } from "../../base/report/report.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Baseline } from "../../services/config/baseline.js";
import type { Config } from "../../services/config/config.js";
import type { RULE_OPTIONS, Screen, ValuesOf } from "../../services/config/options.js";
import { type RuleFilter, ruleFilter, selectRules } from "../../services/config/select-rules.js";
import type { CheckContext } from "./context.js";
import { SINGLE_CHECKS } from "./single-checks.js";

export type ScreenOptions = ValuesOf<typeof RULE_OPTIONS> & {
  redactor: Redactor;
  serverName?: string;
  /** Present if the server is one of several that are checked. */
  neighbours?: unknown;
};
type Name = keyof typeof SINGLE_CHECKS;

/** One run's. */
export class Screening {
  private constructor(
    /** The config's `ignore`. */
    readonly ignored: string[],
    private readonly baseline?: Baseline,
  ) {}

  static async open(options: ScreenOptions, config: Config): Promise<Screening> {
    const { baseline: file = config.baseline, only = [] } = options;
    // What is asked for by name is checked, whatever the config says.
    const ignored = (config.ignore ?? []).filter((entry) => !only.includes(entry));
    if (file === undefined && !options.updateBaseline && ignored.length === 0) return new Screening([]);
    const ids = await everyRuleId();
    const stray = ignored.find((entry) => !Object.hasOwn(SINGLE_CHECKS, entry) && !matches(entry, ids));
    if (stray !== undefined)
      throw usageProblem(
        `"${stray}", under ignore in ${config.file}, matches no rule.`,
        didYouMean(stray, ids, "Rules include"),
      );
    const { Baseline } = await import("../../services/config/baseline.js");
    const server = options.neighbours ? options.serverName : undefined;
    return new Screening(ignored, Baseline.open({ ...options, baseline: file, oneOfSeveral: server }, ids));
  }

  /** For a command that only meets findings on its way. */
  async sieve(filter: RuleFilter): Promise<(finding: Finding) => boolean> {
    const isKept = ruleFilter(await this.#filterFor("suite", filter));
    return (finding) => isKept(finding.rule) && !this.baseline?.accepts(finding);
  }

  /** Runs one check, which leaves out the findings that are ignored or accepted. */
  async run(name: Name, context: CheckContext<unknown>): Promise<Report> {
    const { baseline } = this;
    const filter = await this.#filterFor(name, context.options as RuleFilter);
    // These two choose their rules themselves, and keep a few whatever the filter says.
    const isKept = name === "conformance" || name === "lint" ? () => true : ruleFilter(filter);
    const accepted = new Set<string>();
    const screen: Screen = {
      accepts(finding) {
        if (!isKept(finding.rule)) return true;
        const { rule, tool, pointer, message } = finding;
        return baseline?.accepts(finding) === true && accepted.add([rule, tool, pointer, message].join("\n")).size > 0;
      },
    };
    const options = Object.assign(context.options, filter, { screen });
    const ran = await (await SINGLE_CHECKS[name].load()).run(context as never);
    // Their tests do not depend on their findings.
    const findings =
      name === "suite" || name === "load" ? ran.findings.filter((each) => !screen.accepts(each)) : ran.findings;
    const [part] = partsOf({ ...ran, findings });
    if (!part) return ran;
    baseline?.searched((await import("./staleness.js")).searchOf(part, options), name);
    const counted = accepted.size > 0 && {
      accepted: accepted.size,
      parts: ran.parts?.map((each) => ({ ...each, accepted: accepted.size })),
    };
    return { ...ran, findings, ...counted };
  }

  /** Writes the baseline if that was asked for, or else adds its stale entries to the parts that no longer find them. */
  conclude(report: Report): Report {
    const isUnreachable = report.tests[0]?.problem?.unreachable;
    const stale = report.interrupted || isUnreachable ? [] : (this.baseline?.conclude() ?? []);
    if (stale.length === 0) return report;
    const kinds = partsOf(report).map(({ kind }) => kind as string);
    const [suites, tests, findings] = [[...report.suites], [...report.tests], [...report.findings]];
    for (const { check, rule, finding } of stale.filter(({ check }) => kinds.includes(check))) {
      const part = kinds.length > 1 ? kinds.indexOf(check) : undefined;
      findings.push({ ...finding, part });
      if (!failsRun({ ...finding, part }, report)) continue;
      const { message, help } = finding;
      const assertionResults = [{ assertion: { kind: "baseline", label: "stale" }, passed: false, message, help }];
      tests.push({ testId: rule, suite: "baseline", status: "failed", durationMs: 0, assertionResults, part });
      if (!suites.some((suite) => suite.name === "baseline" && suite.part === part))
        suites.push({ name: "baseline", file: "", durationMs: 0, part });
    }
    return { ...report, ...countTests(tests), suites, tests, findings };
  }

  async #filterFor(name: Name, { only, ignore = [] }: RuleFilter): Promise<RuleFilter> {
    if (!only?.length && ignore.length + this.ignored.length === 0) return {};
    // Any check that connects to a server may find what conformance does.
    const ids = await ruleIds(name, "conformance");
    selectRules(ids, { only, ignore });
    return { only, ignore: [...ignore, ...this.ignored.filter((entry) => matches(entry, ids))] };
  }
}

export async function ruleIds(...names: Name[]): Promise<string[]> {
  const rules = await Promise.all(names.map((name) => SINGLE_CHECKS[name].rules()));
  return [...new Set(rules.flat().map(({ id }) => id))];
}

export async function everyRuleId(): Promise<string[]> {
  const { LAUNCH_RULE } = await import("./whole/launch.js");
  return [...(await ruleIds(...(Object.keys(SINGLE_CHECKS) as Name[]))), LAUNCH_RULE.id];
}

export function matches(entry: string, ids: string[]): boolean {
  return ids.some(ruleFilter({ only: [entry] }));
}
