import { isFailure, type Report } from "../../base/report/report.js";

/** The original programs judge by their cases alone: neither a finding nor a run of skips changes the exit code. */
export function passesAsOriginal({ interrupted, tests }: Report): boolean {
  return !interrupted && !tests.some(isFailure);
}
