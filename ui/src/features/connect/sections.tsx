import { type ReactNode, useState } from "react";
import { OAUTH_TEXTS } from "../../../../src/faces/web/servers/form.js";
import { useQuery } from "../../api/hooks.js";
import { CopyButton } from "../../kit/Button.js";
import { useText } from "../../text/index.js";
import { Choice, type FormProps, PairsField, TextField } from "./fields.js";

export function ProcessFields(props: FormProps): ReactNode {
  const { data: about } = useQuery("about", {});
  return (
    <>
      <TextField {...props} name="cwd" placeholder={about?.project} />
      <PairsField {...props} name="env" />
    </>
  );
}

export function StartFields(props: FormProps): ReactNode {
  const { connect } = useText();
  const isSet = props.form.startCommand.trim() !== "";
  return (
    <>
      <TextField {...props} name="startCommand" hint={connect.hints.startCommand} />
      {isSet && <ProcessFields {...props} />}
    </>
  );
}

export function AuthFields(props: FormProps): ReactNode {
  const { connect } = useText();
  const { auth } = props.form;
  return (
    <>
      <Choice {...props} name="auth" choices={connect.auths} />
      {auth === "bearer" && <TextField {...props} name="token" type="password" />}
      {auth === "header" && <PairsField {...props} name="headers" />}
      {auth === "oauth" && <OAuthFields {...props} />}
    </>
  );
}

function OAuthFields(props: FormProps): ReactNode {
  const { connect } = useText();
  const { data: redirectUri = "" } = useQuery("signIns.redirectUri", {});
  return (
    <Fold title={connect.oauthOptions} note={connect.oauthNote} isSet={OAUTH_TEXTS.some((name) => props.form[name])}>
      {OAUTH_TEXTS.map((name) => {
        const field = <TextField key={name} {...props} name={name} hint={connect.hints[name]} />;
        if (name !== "clientId") return field;
        return (
          <div key={name} className="side-by-side">
            {field}
            <TextField {...props} name="clientSecret" type="password" hint={connect.hints.clientSecret} />
          </div>
        );
      })}
      <Choice {...props} name="grant" choices={connect.grants} />
      <div className="field">
        <span className="field-title">{connect.redirectUri}</span>
        <div className="row">
          <code className="prose">{redirectUri}</code>
          <CopyButton text={() => redirectUri} />
        </div>
      </div>
    </Fold>
  );
}

export function ProtocolFields(props: FormProps): ReactNode {
  const { connect } = useText();
  const { kind, protocol } = props.form;
  // The command line can name any revision.
  const protocols = { ...connect.protocols, ...(protocol in connect.protocols ? {} : { [protocol]: protocol }) };
  return (
    <div className="choices">
      <Choice {...props} name="protocol" choices={protocols} />
      {kind === "url" && <Choice {...props} name="transport" choices={connect.transports} />}
    </div>
  );
}

export function HostFields(props: FormProps): ReactNode {
  const { apps: words, connect } = useText();
  const { roots, sampling, elicitation, apps } = props.form;
  return (
    <Fold
      title={connect.host}
      note={connect.hostNote}
      isSet={roots !== "" || sampling !== "ask" || elicitation !== "ask" || apps !== "on"}
    >
      <TextField {...props} name="roots" rows={2} hint={connect.hints.roots} />
      <Choice {...props} name="apps" choices={words.choices} />
      <Choice {...props} name="sampling" choices={connect.samplings} />
      {sampling === "answer" && <TextField {...props} name="samplingText" rows={2} />}
      <Choice {...props} name="elicitation" choices={connect.elicitations} />
      {elicitation === "accept" && (
        <TextField
          {...props}
          name="elicitationContent"
          rows={2}
          placeholder='{"name": "Tester"}'
          hint={connect.hints.elicitationContent}
        />
      )}
    </Fold>
  );
}

interface FoldProps {
  title: string;
  note: string;
  /** A field in it has a value, which must not be hidden. */
  isSet: boolean;
  children: ReactNode;
}

function Fold({ title, note, isSet, children }: FoldProps): ReactNode {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details
      className="connect-fold"
      open={isSet || wasOpened}
      onToggle={(event) => setOpened(event.currentTarget.open)}
    >
      <summary>
        {title} <span className="muted">{note}</span>
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
