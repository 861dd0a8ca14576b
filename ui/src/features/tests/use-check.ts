import { useEffect, useState } from "react";
import { problemOf } from "../../../../src/base/report/problem.js";
import type { CheckedSuite } from "../../../../src/faces/web/suites/check-suite.js";
import { call } from "../../api/client.js";

const PAUSE_MS = 250;
/** A large suite takes the server a while to read, so it waits for a longer pause. */
const CHARACTERS_PER_MS = 1000;

export interface Checked extends CheckedSuite {
  /** The text that its lines refer to. */
  text: string;
}

/** What `validate` says about the text, again after each pause in typing. */
export function useCheck(file: string, text: string | undefined, serverId: string | undefined): Checked | undefined {
  const [checked, setChecked] = useState<Checked>();
  const isFirst = checked === undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the first answer is no reason to ask again
  useEffect(() => {
    if (text === undefined) return;
    let isStale = false;
    const check = async (): Promise<void> => {
      const answer = await call("suites.check", { file, text, serverId }).catch(
        (error: unknown): CheckedSuite => ({ tests: [], warnings: [], errors: [problemOf(error)] }),
      );
      if (!isStale) setChecked({ ...answer, text });
    };
    const timer = setTimeout(() => void check(), isFirst ? 0 : PAUSE_MS + text.length / CHARACTERS_PER_MS);
    return () => {
      isStale = true;
      clearTimeout(timer);
    };
  }, [file, text, serverId]);
  return checked;
}
