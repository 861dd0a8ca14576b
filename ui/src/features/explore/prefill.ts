import { useEffect } from "react";
import type { JsonObject } from "../../../../src/base/json/value.js";
import { Store, useStore } from "../../state/store.js";

/** Arguments that a tool's form is to take when it is next shown. They are filled in, and never sent. */
export const prefill = new Store<{ serverId: string; tool: string; input: JsonObject } | undefined>(undefined);

export function usePrefill(serverId: string, tool: string | undefined, fill: (input: JsonObject) => void): void {
  const wanted = useStore(prefill);
  useEffect(() => {
    if (wanted?.serverId !== serverId || wanted.tool !== tool) return;
    prefill.set(undefined);
    fill(wanted.input);
  });
}
