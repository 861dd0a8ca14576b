import "./result.css";
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { stringifyJson } from "../../../../../src/base/json/codec.js";
import { jsonInside } from "../../../../../src/base/json/leaves.js";
import { type Json, listAt, textAt, valueAt } from "../../../../../src/base/json/value.js";
import { truncate, visible } from "../../../../../src/base/text/escape.js";
import { CopyButton, IconButton } from "../../../kit/Button.js";
import { download } from "../../../kit/download.js";
import { JsonView } from "../../../kit/JsonView.js";
import { LongText } from "../../../kit/LongText.js";
import { Badge } from "../../../kit/marks.js";
import { linkTo } from "../../../state/route.js";
import { useText } from "../../../text/index.js";

type Fact = string | undefined;

interface Heading {
  kind: string;
  /** The role of the message that it is in. */
  author?: string;
  facts?: Fact[];
}

const LONGEST_FACT = 300;

export function Frame({
  kind,
  author,
  facts = [],
  copy,
  tool,
  children,
}: Heading & { copy?: Json; tool?: ReactNode; children: ReactNode }): ReactNode {
  const line = visible(facts.flatMap((fact) => (fact ? truncate(fact, LONGEST_FACT) : [])).join(" · "));
  return (
    <figure className="block">
      <figcaption className="row">
        {author && <Badge tone={author === "assistant" ? "good" : "note"}>{truncate(author, 20)}</Badge>}
        <span className="caption">{kind}</span>
        <span className="grow muted ellipsis" title={line}>
          {line}
        </span>
        {copy !== undefined && <CopyButton text={() => (typeof copy === "string" ? copy : stringifyJson(copy, 2))} />}
        {tool}
      </figcaption>
      <div className="block-body">{children}</div>
    </figure>
  );
}

export function Block({ block, author }: { block: Json; author?: string }): ReactNode {
  const { kinds } = useText().explore.result;
  const [type, text, data, uri] = ["type", "text", "data", "uri"].map((key) => textAt(block, key));
  const [mimeType, resource, facts] = [textAt(block, "mimeType"), valueAt(block, "resource"), annotationsOf(block)];
  if (type === "text" && text !== undefined) return <Text kind={kinds.text} {...{ author, facts, text }} />;
  if ((type === "image" || type === "audio") && data !== undefined) {
    return <Binary kind={kinds[type]} base64={data} player={type} {...{ author, facts, mimeType }} />;
  }
  if (type === "resource" && resource !== undefined)
    return <ResourceContents contents={resource} {...{ author, facts }} />;
  if (type === "resource_link" && uri !== undefined) {
    return (
      <Frame
        kind={kinds.link}
        author={author}
        facts={[textAt(block, "title") ?? textAt(block, "name"), mimeType, ...facts]}
        copy={uri}
      >
        <a className="mono prose" href={linkTo({ view: "resources", item: uri })}>
          {visible(truncate(uri, LONGEST_FACT))}
        </a>
        <p className="prose muted">
          <LongText text={textAt(block, "description") ?? ""} length={600} />
        </p>
      </Frame>
    );
  }
  return <Unknown value={block} author={author} />;
}

export function ResourceContents({
  contents,
  author,
  facts = [],
}: { contents: Json } & Omit<Heading, "kind">): ReactNode {
  const { kinds } = useText().explore.result;
  const [uri, mimeType, text, blob] = ["uri", "mimeType", "text", "blob"].map((key) => textAt(contents, key));
  const heading = { kind: kinds.resource, author };
  if (text !== undefined) return <Text {...heading} facts={[uri, mimeType, ...facts]} text={text} />;
  if (blob === undefined) return <Unknown value={contents} author={author} />;
  const player = (["image", "audio"] as const).find((each) => mimeType?.startsWith(`${each}/`));
  return <Binary {...heading} facts={[uri, ...facts]} base64={blob} {...{ mimeType, player }} />;
}

function Unknown({ value, author }: { value: Json; author?: string }): ReactNode {
  return (
    <Frame kind={useText().explore.result.kinds.other} author={author} facts={[textAt(value, "type")]} copy={value}>
      <JsonView value={value} />
    </Frame>
  );
}

function Text({ text, facts = [], ...heading }: Heading & { text: string }): ReactNode {
  const words = useText().explore.result;
  const json = useMemo(() => jsonInside(text), [text]);
  return (
    <Frame {...heading} facts={[json === undefined ? undefined : "JSON", ...facts]} copy={text}>
      {json !== undefined && <JsonView value={json} />}
      {json === undefined && (
        <pre>{text === "" ? <i className="muted">{words.emptyText}</i> : <LongText text={text} />}</pre>
      )}
    </Frame>
  );
}

interface BinaryProps extends Heading {
  base64: string;
  mimeType?: string;
  player?: "image" | "audio";
}

function Binary({ base64, mimeType = "", player, facts = [], ...heading }: BinaryProps): ReactNode {
  const words = useText().explore.result;
  const bytes = useMemo(() => decode(base64), [base64]);
  const source = useSource(player && bytes, mimeType);
  const [isBroken, setBroken] = useState(false);
  const [size, setSize] = useState<string>();
  const text = useMemo(() => (bytes && !player ? asText(bytes) : undefined), [bytes, player]);
  const fileName = `content.${/\/([a-z\d]{1,5})(?:[+;]|$)/.exec(mimeType.replace("plain", "txt"))?.[1] ?? "bin"}`;
  const tool = bytes && (
    <IconButton icon={Download} label={words.saveBytes} onClick={() => download(fileName, [bytes])} />
  );
  const fault = bytes ? isBroken && words.unplayable : words.notBase64;
  const onError = (): void => setBroken(true);
  return (
    <Frame {...heading} facts={[...facts, mimeType, size, bytes && words.bytes(bytes.length)]} tool={tool}>
      {fault && (
        <p className="toned" data-tone="warning">
          {fault}
        </p>
      )}
      {source && !fault && player === "image" && (
        <img
          src={source}
          alt={words.imageAlt}
          onError={onError}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
        />
      )}
      {source && !fault && player === "audio" && (
        // biome-ignore lint/a11y/useMediaCaption: the protocol carries none
        <audio src={source} controls onError={onError} />
      )}
      {(fault || !player) && (
        <pre className={text === undefined ? "muted" : undefined}>
          <LongText text={text ?? base64} length={text === undefined ? 400 : undefined} />
        </pre>
      )}
    </Frame>
  );
}

function useSource(bytes: Uint8Array<ArrayBuffer> | undefined, mimeType: string): string | undefined {
  const [source, setSource] = useState<string>();
  useEffect(() => {
    if (!bytes) return;
    // An SVG that is opened in a tab of its own is a document, and a blob's would have this page's origin.
    if (/^image\/svg/i.test(mimeType))
      return setSource(`data:image/svg+xml,${encodeURIComponent(new TextDecoder().decode(bytes))}`);
    const type = /^(?:image|audio)\/[\w.-]+$/.test(mimeType) ? mimeType : "application/octet-stream";
    const url = URL.createObjectURL(new Blob([bytes], { type }));
    setSource(url);
    return () => URL.revokeObjectURL(url);
  }, [bytes, mimeType]);
  return source;
}

function decode(base64: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}

function asText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function annotationsOf(block: Json): Fact[] {
  const audience = listAt(block, "annotations", "audience")
    .filter((role) => typeof role === "string")
    .join(", ");
  const priority = valueAt(block, "annotations", "priority");
  return [
    audience && `audience: ${audience}`,
    priority === undefined ? undefined : `priority: ${stringifyJson(priority)}`,
  ];
}
