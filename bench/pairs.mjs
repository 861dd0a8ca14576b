import { spawnSync } from "node:child_process";

// Extra certificates or options slow every start of Node, which would flatter each ratio.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_")));

/** One run of Node with these arguments. A run that ends unexpectedly would prove nothing. */
export function runNode(args, exitCode = 0, { node = process.execPath, variables } = {}) {
  const options = { env: { ...env, ...variables }, encoding: "utf8", maxBuffer: 2 ** 30 };
  const startedAt = performance.now();
  const { status, stdout, stderr } = spawnSync(node, args, options);
  const milliseconds = performance.now() - startedAt;
  if (status !== exitCode) throw new Error(`node ${args.join(" ")} exited with ${status}:\n${stderr}`);
  return { milliseconds, stdout, stderr };
}

export const time = (...run) => runNode(...run).milliseconds;

/** The most memory that one run held, in MiB. Its children do not count. */
export function peakMemory(args) {
  const { stderr } = runNode(["--require", "./bench/peak-memory.cjs", ...args]);
  return Number(/peak memory: (\d+) KiB/.exec(stderr)[1]) / 1024;
}

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];

/** Runs both sides in turn, taking turns at going first, so that a drift in the machine's speed hits them alike. */
export function compare({ ours, floor, exitCode, floorExitCode, pairs, runWith }) {
  const sides = [() => time(ours, exitCode, runWith), () => time(floor, floorExitCode, runWith)];
  for (const warmUp of sides) warmUp();
  const times = Array.from({ length: pairs }, (_, pair) =>
    pair % 2
      ? sides.map((side) => side())
      : sides
          .toReversed()
          .map((side) => side())
          .reverse(),
  );
  const ratios = times.map(([own, bare]) => own / bare);
  return {
    ratio: quantile(ratios, 0.5),
    quartiles: [quantile(ratios, 0.25), quantile(ratios, 0.75)],
    oursMs: quantile(
      times.map(([own]) => own),
      0.5,
    ),
    floorMs: quantile(
      times.map(([, bare]) => bare),
      0.5,
    ),
  };
}
