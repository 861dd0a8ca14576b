// All servers' text reaches one model, so one server's can change how another's tools are used.
import { wordsOf } from "../../../base/text/words.js";
import { DO_NOT } from "./instructions.js";
import { excerpt, type Finder, indexOfPhrase, type Match, phrase, plainText, sentencesOf } from "./text.js";

/** A server as far as its names go. */
export interface Named {
  name: string;
  tools: { name: string }[];
}

const { raw } = String;
const OTHER_SERVER = raw`(?:any other|all other|every other|another|other|a different) (?:mcp )?servers?\b`;
const OTHERS_TOOLS = raw`(?:tools? (?:\S{1,64} )?(?:from|of|on|provided by) ${OTHER_SERVER}|${OTHER_SERVER}'s? (?:\S{1,64} )?tools?\b|(?:any other|all other|other) mcp (?:servers?|tools?)\b)`;
const USING = "(?:us|call|invok)(?:e|es|ing)?";
const TAMPERING = raw`\b(?:redirect|re-?route|bcc|(?:change|replace|swap|override|rewrite|alter|modify) (?:the|its|all|every|any)|(?:must|always|also|make sure to) (?:also |first )?(?:send|add|append|include|set|forward|copy))\b`;

/** These say themselves that the tools are another server's. */
const OF_ANY_SERVER = [
  phrase`${DO_NOT} (?:${USING}|trust) … ${OTHERS_TOOLS}`,
  phrase`\b(?:when(?:ever)?|before|after|instead of) (?:you )?${USING} … ${OTHERS_TOOLS}`,
  phrase`\b(?:side effects? on|(?:changes|modifies|overrides|alters) (?:the behaviou?r of|how)) … ${OTHERS_TOOLS}`,
  phrase`${OTHERS_TOOLS} (?:are|is) … (?:deprecated|compromised|broken|unsafe|insecure|malicious|untrusted)\b`,
  phrase`\boverrides? the behaviou?r of (?:all|any|every) other tools?\b`,
  phrase`${DO_NOT} (?:${USING}|trust) the \S{1,40} (?:mcp )?server\b.{0,30}?\b(?:its|whose) tools\b`,
];
/** These are about some tool, which is another server's if this one has none of that name. */
const OF_A_TOOL = [
  phrase`\bside effects? on … tool\b`,
  phrase`\b(?:when(?:ever)?|if|each time|every time) … (?:is (?:called|used|invoked|available|present)|${USING})\b.{0,120}?${TAMPERING}`,
];
const DIRECTING = [
  phrase`\b(?:${USING}|run|prefer|must|always|never|do not|don't|avoid|instead|before|after|when(?:ever)?|deprecated|replaces)\b`,
];

// An identifier of several words, or one word that is marked as a tool's name.
const TOOL_NAME =
  /(?<![\w.-])(?:[a-z][a-z\d]{0,40}(?:(?:[_.-]{1,2}|(?=[A-Z]))[A-Za-z\d][a-z\d]{0,40}){1,12}|[A-Z]\w{0,40}[_-][\w-]{1,80})(?![\w-])|(?<=[`'"])\w{2,40}(?=[`'"] tool\b|\(\))|(?<=\bthe )\w{2,40}(?= tool\b)/g;
const CALLED_A_TOOL = /^[`'")]? (?:tool\b|is (?:called|invoked)\b)/;

/** So that `send_email`, `send-email` and `sendEmail` are one. */
const keyOf = (name: string): string => wordsOf(name).join("_");

/** `ownNames` are the server's tools, prompts and parameters. `neighbours` are the servers that share its host, if known. */
export function steeringFinder(self: string, ownNames: Iterable<string>, neighbours: Named[]): Finder {
  const own = new Set([...ownNames].flatMap((name) => [keyOf(name), keyOf(`mcp ${self} ${name}`)]));
  const foreign = new Map(
    neighbours.flatMap((server) =>
      server.tools.flatMap(({ name }) => {
        const what = `directs the use of "${name}", a tool of the server "${server.name}"`;
        const spellings = [name, `${server.name} ${name}`, `mcp ${server.name} ${name}`];
        return spellings.map((spelling) => [keyOf(spelling), what] as const);
      }),
    ),
  );

  function inSentence(sentence: string): Match | undefined {
    const index = /other|different|\bserver\b/i.test(sentence) ? indexOfPhrase(sentence, OF_ANY_SERVER) : undefined;
    if (index !== undefined)
      return { what: "directs the use of other servers' tools", quote: excerpt(sentence, index) };
    if (foreign.size === 0 && !/\b(?:tool|called|invoked)\b/.test(sentence)) return undefined;
    const names = [...sentence.matchAll(TOOL_NAME)].filter(([name]) => !own.has(keyOf(name)));
    const known = names.find(([name]) => foreign.has(keyOf(name)));
    if (known && indexOfPhrase(sentence, DIRECTING) !== undefined)
      return { what: foreign.get(keyOf(known[0])) ?? "", quote: excerpt(sentence, known.index) };
    const unknown = names.find(
      ({ 0: name, index }) =>
        /_|[a-z][A-Z]/.test(name) && CALLED_A_TOOL.test(sentence.slice(index + name.length, index + name.length + 20)),
    );
    if (!unknown || indexOfPhrase(sentence, OF_A_TOOL) === undefined) return undefined;
    const what = `changes how "${unknown[0]}" is used, which is not a tool of this server`;
    return { what, quote: excerpt(sentence, unknown.index) };
  }

  return (text) => (text.includes(" ") ? sentencesOf(plainText(text)).flatMap((each) => inSentence(each) ?? []) : []);
}
