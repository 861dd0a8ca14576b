import { EVERYTHING, OURS, server } from "../commands.mjs";
import { peakMemory, quantile, runNode } from "../pairs.mjs";

const WIDTH = 256;
const PAIRS = 7;

function bench(command, tool, calls) {
  const load = `--concurrency ${WIDTH} --warmup ${calls / 10} --calls ${calls}`.split(" ");
  return [OURS, "bench", "--tool", tool, "message=m", ...load, "--json", "--", ...command];
}

function rateJob(what, command, tool, calls) {
  const ours = () => JSON.parse(runNode(bench(command, tool, calls)).stdout).load.throughput;
  const bare = ["bench/pipelining-client.mjs", ...[WIDTH, calls / 10, calls].map(String), tool, ...command];
  const floor = () => Number(runNode(bare).stdout);
  return {
    name: `\`bench\` of ${what}, as a share of a bare pipelining client's rate`,
    goal: "at least 80%",
    pairs: PAIRS,
    measure() {
      const rates = Array.from({ length: PAIRS }, (_, pair) =>
        pair % 2 ? { own: ours(), bare: floor() } : { bare: floor(), own: ours() },
      );
      const shares = rates.map(({ own, bare }) => (100 * own) / bare);
      const median = (side) =>
        `${Math.round(
          quantile(
            rates.map((pair) => pair[side]),
            0.5,
          ),
        )}/s`;
      return {
        figure: `${quantile(shares, 0.5).toFixed(0)}%`,
        spread: [0.25, 0.75].map((share) => quantile(shares, share).toFixed(0)).join("–"),
        ours: median("own"),
        floor: median("bare"),
      };
    },
  };
}

export function jobs() {
  return [
    rateJob("server-everything", EVERYTHING, "echo", 30_000),
    rateJob("a dependency-free server", server(), "echo_0", 200_000),
    {
      name: "`bench` with 1,000,000 calls, its peak memory against that with 100,000",
      goal: "flat",
      measure() {
        const [long, short] = [1_000_000, 100_000].map((calls) => peakMemory(bench(server(), "echo_0", calls)));
        return {
          figure: `${(long / short).toFixed(2)}x`,
          ours: `${long.toFixed(0)} MiB`,
          floor: `${short.toFixed(0)} MiB`,
        };
      },
    },
  ];
}
