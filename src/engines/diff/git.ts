import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";
import { decodeText } from "../../base/files/read-text.js";
import { advice } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";
import type { Contract } from "../contract/contract.js";
import { parseContract } from "../contract/read.js";

const MOST_BYTES = 1024 ** 3;

/** The contract in `file` as it was committed at a git revision. */
export function readContractAt(revision: string, file: string): Contract {
  const name = `${revision}:${file}`;
  const args = ["-C", dirname(file), "cat-file", "blob", "--end-of-options", `${revision}:./${basename(file)}`];
  const { status, stdout, stderr, error } = spawnSync("git", args, { maxBuffer: MOST_BYTES });
  if (status === 0) return parseContract(decodeText(stdout, name), name);
  throw new Problem({
    code: "file",
    message: `Cannot read ${file} at the git revision ${revision}.`,
    help: error
      ? advice`{base} needs git on the PATH.`
      : "The file must be committed there. In a shallow clone, as in CI, fetch that revision first.",
    evidence: [{ label: "git", text: error?.message ?? stderr.toString().trim() }],
  });
}
