import { KnownValues, spellingsOf } from "../../../../base/secrets/known-values.js";
import { MASK, Redactor } from "../../../../base/secrets/redact.js";
import { credentialsOfSetting, type Setting } from "../../../../base/secrets/settings.js";
import { environmentOf, isHttpTarget, settingsOf, type Target } from "../../../target/target.js";

export interface Credential {
  /** Where the server got it, as in "the variable API_KEY". */
  source: string;
  spellings: string[];
}

/** The credentials that one server was given. Independent of the run's redactor, so masking changes no result. */
export class GivenCredentials {
  /** For evidence, which never has a value, even with `--show-secrets`. */
  readonly redactor = new Redactor();
  readonly #byValue = new Map<string, Credential>();
  readonly #known = new KnownValues();

  /** Our own variables say nothing about a server in a recording. */
  constructor(target: Target, isLive: boolean) {
    const { variable, argument, header } = settingsOf(target);
    for (const setting of header) this.add(setting, `the header ${setting[0]}`);
    argument.forEach((setting, index) => {
      const source = setting[0].startsWith("-") ? `the flag ${setting[0]}` : `argument ${index + 1} of its command`;
      this.add(setting, isHttpTarget(target) && setting[1] === target.url ? "its URL" : source);
    });
    const all = isLive && target.command !== undefined ? Object.entries(environmentOf(target)) : [];
    const variables = [...variable, ...all];
    // A password that is also the name of the user or the database is bound to be shown.
    const names = variables.filter(([name]) => /(?:USER|USERNAME|_DB|DATABASE|DB_NAME)$/.test(name));
    for (const [name, value = ""] of variables)
      if (!names.some(([other, same]) => other !== name && same === value && !value.includes("://")))
        this.add([name, value], `the variable ${name}`);
  }

  get isEmpty(): boolean {
    return this.#byValue.size === 0;
  }

  add(setting: Setting, source: string): void {
    for (const value of credentialsOfSetting(...setting)) {
      if (this.#byValue.has(value) || value.includes(MASK)) continue;
      const spellings = spellingsOf(value.trim());
      this.#byValue.set(value, { source, spellings });
      this.redactor.addLiteral(value.trim());
      for (const spelling of spellings) this.#known.add(spelling);
    }
  }

  foundIn(text: string): Credential[] {
    if (this.#known.find(text).length === 0) return [];
    return [...this.#byValue.values()].filter(({ spellings }) => spellings.some((each) => text.includes(each)));
  }
}
