import "./connect.css";
import { type ReactNode, useRef, useState } from "react";
import { Redactor } from "../../../../src/base/secrets/redact.js";
import { BLANK_FORM, withoutCredentials } from "../../../../src/faces/web/servers/form.js";
import { useQuery } from "../../api/hooks.js";
import { ProblemView } from "../../kit/explanations.js";
import { useRoute } from "../../state/route.js";
import { useServers } from "../../state/servers.js";
import { Store, useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";
import { useText } from "../../text/index.js";
import { describes, readForm, useVisits, type Visit } from "./history.js";
import { ServerForm } from "./ServerForm.js";
import { ConfiguredServers, DemoServer, RecentServers } from "./shortcuts.js";

/** What is typed survives a reload, except for credentials. */
const draft = stored("mcpwb:connect-draft", readForm, "session");
const typed = new Store<Visit>({ form: draft.get(), remembers: false });
const redactor = new Redactor();
typed.subscribe(() => {
  const { form } = typed.get();
  const { url, command, elicitationContent } = form;
  draft.set(withoutCredentials({ ...form, ...redactor.data({ url, command, elicitationContent }) }));
});

/** With a server's id in the link, it edits that server. */
export function ConnectView(): ReactNode {
  const { item } = useRoute();
  const edited = useServers()?.find(({ id }) => id === item);
  return <div className="scroll">{edited ? <EditServer key={edited.id} id={edited.id} /> : <NewServer />}</div>;
}

function NewServer(): ReactNode {
  const { common } = useText();
  const visit = useStore(typed);
  const address = useRef<HTMLInputElement>(null);
  const pick = (picked: Visit): void => {
    typed.set({ ...picked, original: picked.form });
    address.current?.focus();
  };
  return (
    <div className="connect">
      <ServerForm
        title={common.addServer}
        visit={visit}
        address={address}
        onChange={typed.set}
        onConnected={() => typed.set({ form: BLANK_FORM, remembers: false })}
      />
      <div className="connect-shortcuts">
        <DemoServer />
        <RecentServers onPick={pick} />
        <ConfiguredServers />
      </div>
    </div>
  );
}

function EditServer({ id }: { id: string }): ReactNode {
  const { connect } = useText();
  const { data: form, problem } = useQuery("servers.form", { serverId: id });
  const [changed, setChanged] = useState<Visit>();
  const address = useRef<HTMLInputElement>(null);
  const remembers = useVisits().some((visit) => visit.remembers && form && describes(form, visit.form));
  const visit = changed ?? (form && { form, remembers, original: form });
  return (
    <div className="connect alone">
      <ProblemView problem={problem} />
      {visit && (
        <ServerForm title={connect.editTitle} editedId={id} visit={visit} address={address} onChange={setChanged} />
      )}
    </div>
  );
}
