import type { Place } from "../../base/files/shape/place.js";

/** Notes something that leaves a file valid, but is probably not what its author meant. */
export type Warn = (at: Place, message: string, help?: string) => void;
