export interface Format {
  /** Valid values, the simplest first. Hosts and addresses are reserved ones that lead nowhere. */
  samples: string[];
  /** Loose on purpose: anything that fails it is invalid for every validator. */
  outline: RegExp;
}

const HOST = "example.invalid";
const URLS = [
  `https://${HOST}`,
  `http://${HOST}/`,
  `https://a.${HOST}:8443/a/b%20c?q=1&r=#top`,
  `https://${HOST}/${"a".repeat(2100)}`,
];
const URI: Format = { samples: URLS, outline: /^[a-z][a-z\d+.-]*:/i };
const REFERENCE: Format = { samples: [...URLS, "a/b"], outline: /^[^ ]*$/ };
const EMAIL: Format = { samples: [`user@${HOST}`, "a@b.invalid", `first.last+tag@mail.${HOST}`], outline: /.@./ };
const HOSTNAME: Format = { samples: [HOST, "a.invalid", `a-1.b.${HOST}`], outline: /^[^\s/@:]+$/ };
const UUID_4 = "3f2b8c1e-7a4d-4e9b-9c5a-1d6e8f0a2b47";

const FORMATS = new Map<string, Format>(
  Object.entries({
    uri: URI,
    url: URI,
    iri: URI,
    "uri-reference": REFERENCE,
    "iri-reference": REFERENCE,
    "uri-template": { samples: [`https://${HOST}/{id}`], outline: /^[^ ]*$/ },
    email: EMAIL,
    "idn-email": EMAIL,
    hostname: HOSTNAME,
    "idn-hostname": HOSTNAME,
    ipv4: { samples: ["192.0.2.1", "198.51.100.254", "203.0.113.0"], outline: /^\d+\.\d+\.\d+\.\d+$/ },
    ipv6: { samples: ["2001:db8::1", "2001:db8:0:0:0:0:0:ffff"], outline: /:.*:/ },
    date: { samples: ["2024-01-15", "2024-02-29", "1970-01-01", "9999-12-31"], outline: /^\d{4}-\d\d-\d\d$/ },
    time: { samples: ["12:00:00Z", "23:59:59.999+09:00", "12:00:00"], outline: /^\d\d:\d\d/ },
    "date-time": {
      samples: ["2024-01-15T12:00:00Z", "2024-02-29T23:59:59.999Z", "1970-01-01T09:00:00+09:00"],
      outline: /^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d/,
    },
    duration: { samples: ["PT1S", "P1Y2M3DT4H5M6S", "P0D"], outline: /^-?P./ },
    uuid: { samples: [UUID_4, "c232ab00-9414-11ec-b3c8-9f6bdeced846"], outline: /^(?:urn:uuid:)?[\da-f-]{36}$/i },
    uuid4: { samples: [UUID_4], outline: /^[\da-f]{8}-[\da-f]{4}-4[\da-f-]{21}$/i },
    "json-pointer": { samples: ["/a", "", "/a~1b/0"], outline: /^(?:\/|$)/ },
    "relative-json-pointer": { samples: ["0", "1/a"], outline: /^\d/ },
    regex: { samples: ["a", "^[a-z]+$"], outline: /^(?![*+?)])/ },
    base64: { samples: ["YQ==", "YWJj", ""], outline: /^[\w+/=\s-]*$/ },
  }),
);

export function formatNamed(name: unknown): Format | undefined {
  return typeof name === "string" ? FORMATS.get(name) : undefined;
}

/** Refuses only text that is plainly not in the format. */
export function fitsOutline(name: string, value: unknown): boolean {
  return typeof value !== "string" || formatNamed(name)?.outline.test(value) !== false;
}
