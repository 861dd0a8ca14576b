import { BlockList, isIP } from "node:net";
import { hostOf, portOf } from "./dialer.js";

/** Whether a NO_PROXY list holds this URL: `*`, a domain with its subdomains, an address or a range, each with a port. */
export function isExempt(url: URL, list: string): boolean {
  const host = hostOf(url).replace(/\.$/, "");
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
      if (port !== undefined && Number(port) !== portOf(url)) return false;
      if (name === "*") return true;
      if (isIP(host)) return isInRange(host, name);
      const domain = name.replace(/^\*?\./, "");
      return domain !== "" && (host === domain || host.endsWith(`.${domain}`));
    });
}

function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const [network = "", bits = String(width)] = range.split("/");
  if (isIP(network) !== isIP(address) || !/^\d+$/.test(bits) || Number(bits) > width) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}
