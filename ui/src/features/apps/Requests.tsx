import type { MouseEvent, ReactNode } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import { Button } from "../../kit/Button.js";
import { ExternalLink } from "../../kit/ExternalLink.js";
import { JsonView } from "../../kit/JsonView.js";
import { Notice } from "../../kit/notices.js";
import { useText } from "../../text/index.js";
import type { AskedCall } from "./session.js";

interface RequestsProps {
  asked: AskedCall[];
  link?: string;
  onAllowAlways(name: string): void;
  onDismissLink(): void;
}

/** What a view wants that only the user can grant. */
export function Requests({ asked: [first], link, onAllowAlways, onDismissLink }: RequestsProps): ReactNode {
  const { apps, common } = useText();
  // The second half of a double click was aimed at the view, or at the question before.
  const deliberate = (agree: () => void) => (event: MouseEvent) => event.detail <= 1 && agree();
  return (
    <>
      {first && (
        <Notice key={first.id} tone="note" role="alert">
          <p className="prose">{apps.wantsCall(visible(first.name))}</p>
          <div className="row wrap">
            <Button look="primary" onClick={deliberate(() => first.answer(true))}>
              {apps.allowOnce}
            </Button>
            <Button onClick={deliberate(() => onAllowAlways(first.name))}>{apps.allowAlways}</Button>
            <Button onClick={() => first.answer(false)}>{apps.deny}</Button>
          </div>
          <JsonView value={first.args} isBoxed />
        </Notice>
      )}
      {link !== undefined && (
        <Notice tone="note" role="status">
          <p className="prose">
            {apps.wantsLink} <ExternalLink href={link}>{visible(link)}</ExternalLink>
          </p>
          <div className="row">
            <Button onClick={onDismissLink}>{common.close}</Button>
          </div>
        </Notice>
      )}
    </>
  );
}
