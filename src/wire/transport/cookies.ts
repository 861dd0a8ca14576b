import type { CookieJar } from "tough-cookie";

// What RFC 6265 asks a client to hold for one site.
const MOST_COOKIES = 50;
const LONGEST_COOKIE = 4096;

interface Site {
  jar: CookieJar;
  /** By cookie name, the exchange that last set it. */
  setBy: Map<string, number>;
}

/** One connection's cookies, in memory. Each origin has a jar of its own, so none crosses a port or a redirect. */
export class Cookies {
  readonly #sites = new Map<string, Site>();
  #storing: Promise<void> | undefined;

  keep(url: URL, lines: string[] | undefined, exchange: number): void {
    if (!lines) return;
    this.#storing = Promise.all([import("tough-cookie"), this.#storing]).then(([{ Cookie, CookieJar }]) => {
      const site = this.#sites.get(url.origin) ?? { jar: new CookieJar(), setBy: new Map<string, number>() };
      this.#sites.set(url.origin, site);
      for (const line of lines) {
        const cookie = line.length > LONGEST_COOKIE ? undefined : Cookie.parse(line);
        if (!cookie) continue;
        const name = `${cookie.key};${cookie.path};${cookie.domain}`;
        const earlier = site.setBy.get(name);
        // A late answer to an older request must not move us away from the replica that has our session.
        if (earlier === undefined ? site.setBy.size >= MOST_COOKIES : earlier > exchange) continue;
        site.setBy.set(name, exchange);
        site.jar.setCookieSync(cookie, url.href, { ignoreError: true });
      }
    });
  }

  /** The Cookie header: the `given` cookies, then those of the server's that have other names. */
  async header(url: URL, given: string | undefined): Promise<string | undefined> {
    await this.#storing;
    const taken = given?.split(";").map((pair) => pair.split("=")[0]?.trim()) ?? [];
    const kept = this.#sites.get(url.origin)?.jar.getCookiesSync(url.href, { sort: true }) ?? [];
    const pairs = kept.filter(({ key }) => !taken.includes(key)).map((cookie) => cookie.cookieString());
    return [given, ...pairs].filter(Boolean).join("; ") || undefined;
  }
}
