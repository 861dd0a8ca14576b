import "./connect.css";
import { type ReactNode, useRef, useState } from "react";
import { visible } from "../../../../src/base/text/escape.js";
import type { PendingSignIn } from "../../../../src/faces/web/oauth/sign-ins.js";
import { call } from "../../api/client.js";
import { useAction, useWatch } from "../../api/hooks.js";
import { Button } from "../../kit/Button.js";
import { ExternalLink, isWebUrl } from "../../kit/ExternalLink.js";
import { Notice } from "../../kit/notices.js";
import { useText } from "../../text/index.js";

/** Opens each sign-in's page in a pop-up, and shows what waits until it is over. */
export function SignInBanner(): ReactNode {
  const { connect, common } = useText();
  const [pending, setPending] = useState<PendingSignIn[]>([]);
  const seen = useRef<number[]>(undefined);
  const cancel = useAction((id: number) => call("signIns.cancel", { id }));
  useWatch("signIns.watch", {}, (all) => {
    // Neither a reload nor a tab in the background opens another window.
    for (const { id, page } of all) if (seen.current?.includes(id) === false && document.hasFocus()) openPopUp(page);
    seen.current = all.map(({ id }) => id);
    setPending(all);
  });
  return pending.map(({ id, url, page }) => (
    <Notice key={id} tone="note" role="status" isBanner>
      <div className="row wrap interruption">
        <p className="grow">
          <strong>{connect.signingIn(visible(url), new URL(page).host)}</strong> {connect.noWindow}{" "}
          <ExternalLink href={page}>{connect.openPage}</ExternalLink>
        </p>
        <Button aria-label={connect.cancelSignIn} onClick={() => cancel.run(id)}>
          {common.cancel}
        </Button>
      </div>
    </Notice>
  ));
}

/** The opener policy isolates the window, so we cannot tell whether it opened or was closed. */
function openPopUp(page: string): void {
  if (isWebUrl(page)) window.open(page, "_blank", "popup,noopener,noreferrer,width=520,height=720");
}
