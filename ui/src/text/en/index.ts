import { apps } from "./apps.js";
import { checks } from "./checks.js";
import { common } from "./common.js";
import { connect } from "./connect.js";
import { explore } from "./explore.js";
import { overview } from "./overview.js";
import { protocol } from "./protocol.js";
import { tests } from "./tests.js";

export const en = { apps, common, connect, explore, protocol, tests, checks, overview };
