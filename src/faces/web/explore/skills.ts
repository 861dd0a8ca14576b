import { listSkills } from "../../../engines/explore/skills.js";
import { procedure } from "../rpc/procedure.js";
import { ofServer } from "../servers/procedures.js";

export const skillProcedures = {
  "skills.list": procedure({
    input: ofServer,
    run: ({ serverId }, { workspace }) => listSkills(workspace.servers.get(serverId).connection),
  }),
};
