import { useCallback, useEffect, useRef, useState } from "react";
import { stringifyJson } from "../../../src/base/json/codec.js";
import { type ProblemData, problemOf } from "../../../src/base/report/problem.js";
import { useStore } from "../state/store.js";
import { call, type EventOf, type InputOf, linkState, type Name, type OutputOf, watch } from "./client.js";

export interface Query<T> {
  /** Kept while the same input is being fetched again. */
  data?: T;
  problem?: ProblemData;
  isLoading: boolean;
  reload(): void;
}

/** Fetches data, and again when `input` or `version` changes. With no input it fetches nothing. */
export function useQuery<N extends Name>(
  name: N,
  input: InputOf<N> | undefined,
  { version, isPaused = false }: { version?: string | number; isPaused?: boolean } = {},
): Query<OutputOf<N>> {
  const key = input && `${name} ${stringifyJson(input)}`;
  const isIdle = useStore(linkState) !== "open" || isPaused;
  const [reloads, setReloads] = useState(0);
  const round = `${version} ${reloads}`;
  const [answer, setAnswer] = useState<{ key: string; round: string; data?: OutputOf<N>; problem?: ProblemData }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the name and the input
  useEffect(() => {
    if (key === undefined || input === undefined || isIdle) return;
    const stale = new AbortController();
    call(name, input, { signal: stale.signal }).then(
      (data) => stale.signal.aborted || setAnswer({ key, round, data }),
      (error: unknown) => stale.signal.aborted || setAnswer({ key, round, problem: problemOf(error) }),
    );
    return () => stale.abort();
  }, [key, round, isIdle]);
  const current = answer?.key === key ? answer : undefined;
  return {
    data: current?.data,
    problem: current?.problem,
    isLoading: key !== undefined && !isIdle && current?.round !== round,
    reload: () => setReloads((count) => count + 1),
  };
}

/** Follows a watching procedure while the component is shown. Returns why it ended, if it failed. */
export function useWatch<N extends Name>(
  name: N,
  input: InputOf<N> | undefined,
  onEvent: (event: EventOf<N>) => void,
): ProblemData | undefined {
  const key = input && `${name} ${stringifyJson(input)}`;
  const latest = useRef(onEvent);
  latest.current = onEvent;
  const [failure, setFailure] = useState<{ key?: string; problem: ProblemData }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the name and the input
  useEffect(() => {
    if (input === undefined) return;
    return watch(
      name,
      input,
      (event) => latest.current(event),
      (problem) => setFailure({ key, problem }),
    );
  }, [key]);
  return failure?.key === key ? failure?.problem : undefined;
}

export interface Action<Arguments extends unknown[]> {
  run(...args: Arguments): void;
  isRunning: boolean;
  /** The last run's failure. It stays until the next run, or until it is dismissed. */
  problem?: ProblemData;
  dismiss(): void;
}

/** An action for a button, with its failure kept for display. */
export function useAction<Arguments extends unknown[]>(
  work: (...args: Arguments) => Promise<unknown>,
): Action<Arguments> {
  const [state, setState] = useState<{ isRunning: boolean; problem?: ProblemData }>({ isRunning: false });
  const run = (...args: Arguments): void => {
    setState({ isRunning: true });
    work(...args).then(
      () => setState({ isRunning: false }),
      (error: unknown) => setState({ isRunning: false, problem: problemOf(error) }),
    );
  };
  const dismiss = useCallback(() => setState(({ isRunning }) => ({ isRunning })), []);
  return { ...state, run, dismiss };
}
