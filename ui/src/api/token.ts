import { asText, stored } from "../state/stored.js";

/** Stored, so that deep links and new tabs work. A tab from an earlier launch recovers when the new link is opened. */
export const token = stored("mcpwb:token", asText);

/** Takes the token out of the address bar, where it would end up in screenshots and shared links. */
function takeToken(): void {
  const [inHash, inQuery] = [location.hash, location.search].map((part) => /^[#?]token=([\w-]+)/.exec(part)?.[1]);
  const given = inHash ?? inQuery;
  if (given === undefined) return;
  history.replaceState(null, "", `${location.pathname}${inHash ? "" : location.hash}`);
  token.set(given);
}

takeToken();
addEventListener("hashchange", takeToken);
