import { bare, OURS, server } from "../commands.mjs";
import { peakMemory } from "../pairs.mjs";
import { writeSuite } from "../suites.mjs";

export function jobs(folder) {
  const file = (calls) => `${folder}/suite-${calls}.yaml`;
  const run = (calls) => [OURS, "run", file(calls), "--", ...server()];
  const prepare = () => writeSuite(file(10_000), 10_000);
  return [
    {
      name: "A suite of 10,000 calls in block-style YAML, each with `executionError` and `jsonpath`, against a bare client that makes as many",
      prepare,
      ours: run(10_000),
      floor: bare(server(), 10_000),
      goal: "2.5x",
      pairs: 11,
    },
    {
      name: "That suite's peak memory, the highest of three runs",
      prepare,
      measure: () => ({ figure: `${Math.max(...[1, 2, 3].map(() => peakMemory(run(10_000)))).toFixed(0)} MiB` }),
      goal: "200 MiB",
    },
    {
      name: "A suite of 100,000 calls, against our own 10,000",
      prepare() {
        prepare();
        writeSuite(file(100_000), 100_000);
      },
      ours: run(100_000),
      floor: run(10_000),
      goal: "11x",
      pairs: 3,
    },
  ];
}
