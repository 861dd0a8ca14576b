/** The work that a view has begun. Waiting for it, and not for a time, gives one verdict on a slow and a fast machine. */
export class Work {
  readonly #timers = new Map<number, { delayMs: number; done: Promise<void>; finish(): void }>();
  #held: (() => void)[] | undefined;

  constructor(
    view: Window,
    private readonly page: Document,
  ) {
    for (const name of ["setTimeout", "setInterval"] as const) {
      const start = view[name].bind(view);
      view[name] = (handler: TimerHandler, delay?: number, ...args: unknown[]): number => {
        if (typeof handler !== "function") return start(handler, delay);
        const fire = (): void => {
          if (this.#held) return void this.#held.push(() => this.#timers.has(id) && fire());
          this.#finish(id);
          handler.apply(view, args);
        };
        const id = start(fire, delay);
        let finish = (): void => {};
        const done = new Promise<void>((resolve) => {
          finish = resolve;
        });
        this.#timers.set(id, { delayMs: Number(delay) || 0, done, finish });
        return id;
      };
    }
    for (const name of ["clearTimeout", "clearInterval"] as const) {
      const clear = view[name].bind(view);
      view[name] = (id?: number): void => {
        clear(id);
        this.#finish(id ?? 0);
      };
    }
  }

  holdTimers(): void {
    this.#held ??= [];
  }

  releaseTimers(): void {
    for (const fire of this.#held ?? []) setTimeout(fire);
    this.#held = undefined;
  }

  /** Waits for the next timer or animation that is short enough. Returns its nominal length, if there was one. */
  async next(patienceMs: number): Promise<number | undefined> {
    const animations = this.page
      .getAnimations()
      .filter(({ playState }) => playState === "running")
      .map(({ effect, finished }) => ({ delayMs: Number(effect?.getComputedTiming().endTime), done: finished }));
    const pending = [...(this.#held ? [] : this.#timers.values()), ...animations];
    const [first] = pending.filter(({ delayMs }) => delayMs <= patienceMs).sort((a, b) => a.delayMs - b.delayMs);
    if (!first) return undefined;
    // An animation may be paused meanwhile, and then never ends.
    const overdue = new Promise((resolve) => setTimeout(resolve, first.delayMs + 100));
    await Promise.race([first.done.catch(() => {}), overdue]);
    return first.delayMs;
  }

  #finish(id: number): void {
    this.#timers.get(id)?.finish();
    this.#timers.delete(id);
  }
}
