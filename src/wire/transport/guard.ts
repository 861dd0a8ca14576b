import { BlockList, isIPv6 } from "node:net";

const PRIVATE = "loopback or private";

/** An address has the kind of the first range that contains it. */
const RANGES = {
  "cloud metadata": "100.100.100.200/32 fd00:ec2::254/128",
  // Servers print the unspecified address as their own, and VPNs hand out 100.64/10 and 198.18/15.
  [PRIVATE]:
    "0.0.0.0/32 127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 198.18.0.0/15 ::/127 fc00::/7 fec0::/10 64:ff9b:1::/48",
  "link-local": "169.254.0.0/16 fe80::/10",
  multicast: "224.0.0.0/4 ff00::/8",
  reserved:
    "0.0.0.0/8 192.0.0.0/24 192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::/96 100::/64 2001::/32 2001:db8::/32 2002::/16",
};

const lists = new Map<string, BlockList>();

/** The guard will not dial this address. */
export class AddressRefused extends Error {
  readonly code: string;

  constructor(host: string, address: string, kind: string) {
    super(`${host === address ? address : `${host} is ${address}, which`} is a ${kind} address`);
    this.code = kind === PRIVATE ? "GUARD_PRIVATE" : "GUARD_NEVER";
  }
}

/** Those of a host's addresses that may be dialled. It throws if there is none. */
export function allowedAddresses(host: string, addresses: string[], blockPrivate = false): string[] {
  const allowed = addresses.filter((address) => {
    const kind = kindOf(address);
    return kind === undefined || (kind === PRIVATE && !blockPrivate);
  });
  const [first = host] = addresses;
  if (allowed.length === 0) throw new AddressRefused(host, first, kindOf(first) ?? "reserved");
  return allowed;
}

function kindOf(address: string): string | undefined {
  // Skip building the lists for the most common address.
  if (address === "127.0.0.1") return PRIVATE;
  if (lists.size === 0) for (const [kind, ranges] of Object.entries(RANGES)) lists.set(kind, listOf(ranges));
  // A BlockList matches an IPv4-mapped address against its IPv4 ranges, but nothing against one with a zone.
  const bare = address.replace(/%.*/, "");
  return [...lists].find(([, list]) => list.check(bare, isIPv6(bare) ? "ipv6" : "ipv4"))?.[0];
}

function listOf(ranges: string): BlockList {
  const list = new BlockList();
  for (const range of ranges.split(" ")) {
    const [network = "", bits] = range.split("/");
    list.addSubnet(network, Number(bits), isIPv6(network) ? "ipv6" : "ipv4");
    // The same addresses as a NAT64 gateway offers them.
    if (!isIPv6(network)) list.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), "ipv6");
  }
  return list;
}
