import type { explore as english } from "../en/explore.js";

export const explore: typeof english = {};
