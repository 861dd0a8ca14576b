import { memo, type ReactNode, useState } from "react";
import { tryParseJson } from "../../../../../src/base/json/codec.js";
import { jsonEqual } from "../../../../../src/base/json/equal.js";
import { entriesOf, type Json, type JsonObject, listAt, textAt, valueAt } from "../../../../../src/base/json/value.js";
import { visible } from "../../../../../src/base/text/escape.js";
import { JsonView } from "../../../kit/JsonView.js";
import { LongText } from "../../../kit/LongText.js";
import { Notice } from "../../../kit/notices.js";
import { useText } from "../../../text/index.js";
import { Block, Frame, ResourceContents } from "./blocks.js";

const PAGE = 50;
const LISTS = ["content", "contents", "messages"];
/** These mean nothing to a reader. The Raw view shows them. */
const BOOKKEEPING = ["isError", "resultType", "_meta", "ttlMs", "cacheScope"];

/** The result of a tool, a resource or a prompt. Whatever is not as it should be is shown as JSON, never dropped. */
export const FormattedResult = memo(({ result }: { result: JsonObject }): ReactNode => {
  const words = useText().explore.result;
  const { structuredContent, description, ...others } = result;
  const [content = [], contents = [], messages = []] = LISTS.map((key) => listAt(result, key));
  const rest = entriesOf(others).filter(
    ([key, value]) => !BOOKKEEPING.includes(key) && !(LISTS.includes(key) && Array.isArray(value)),
  );
  // Servers are asked to repeat structured content as text.
  const isRepeat = structuredContent !== undefined && content.length === 1 && repeats(content[0], structuredContent);
  const count = content.length + contents.length + messages.length + rest.length;
  return (
    <>
      {description !== undefined && (
        <div className="prose muted">
          {typeof description === "string" ? <LongText text={description} /> : <JsonView value={description} />}
        </div>
      )}
      {structuredContent !== undefined && (
        <Frame kind={words.structured} facts={[isRepeat ? words.repeated : undefined]} copy={structuredContent}>
          <JsonView value={structuredContent} />
        </Frame>
      )}
      {!isRepeat && <Paged items={content}>{(block) => <Block block={block} />}</Paged>}
      <Paged items={contents}>{(each) => <ResourceContents contents={each} />}</Paged>
      <Messages messages={messages} />
      {rest.length > 0 && (
        <Frame kind={words.otherFields}>
          <JsonView value={Object.fromEntries(rest)} />
        </Frame>
      )}
      {count === 0 && structuredContent === undefined && <Notice tone="neutral">{words.empty}</Notice>}
    </>
  );
});

/** A prompt's messages, or those of a sampling request. */
export function Messages({ messages }: { messages: Json[] }): ReactNode {
  return (
    <Paged items={messages}>
      {(message) => {
        const content = valueAt(message, "content") ?? message;
        const author = visible(textAt(message, "role") ?? "");
        return (
          <Paged items={Array.isArray(content) ? content : [content]}>
            {(block) => <Block block={block} author={author} />}
          </Paged>
        );
      }}
    </Paged>
  );
}

function Paged({ items, children }: { items: Json[]; children(item: Json): ReactNode }): ReactNode {
  const { common } = useText();
  const [count, setCount] = useState(PAGE);
  return (
    <>
      {items.slice(0, count).map((item, index) => (
        <div key={index} className="stack">
          {children(item)}
        </div>
      ))}
      {items.length > count && (
        <button type="button" className="link-button" onClick={() => setCount(count + PAGE)}>
          {common.moreEntries(items.length - count)}
        </button>
      )}
    </>
  );
}

function repeats(block: Json | undefined, value: Json): boolean {
  const parsed = textAt(block, "type") === "text" ? tryParseJson(textAt(block, "text") ?? "") : undefined;
  return parsed !== undefined && jsonEqual(parsed, value);
}
