import type { Location } from "../../../../src/base/report/problem.js";
import { Store } from "../../state/store.js";

/** Where the suite editor is to put its cursor, now or when it next opens that file. */
export const cursorTarget = new Store<Location | undefined>(undefined);
