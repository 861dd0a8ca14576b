// Apart from the code, so that the library's types do not need the browser driver's, which need the DOM's.
import type { JsonObject } from "../../base/json/value.js";
import type { Fault } from "./view/fault.js";

/** An element by what a person reads on it, or by a CSS selector. */
export type Control = string | { css: string };

export type Step =
  { click: Control } | { type: string; into: Control } | { select: string; in: Control } | { press: string };

/** A view after its steps. */
export interface Rendering {
  text: string;
  /** Every tool call that it asked for, allowed or not. */
  calls: { name: string; arguments: JsonObject }[];
  faults: Fault[];
  screenshot?: string;
  /** The step that could not be taken, from 1. None after it was tried. */
  stopped?: { step: number; why: string };
}
