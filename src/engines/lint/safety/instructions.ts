// Text that turns a model against its user. Emphasis and firm advice are ordinary, so each pattern needs the harm itself.
import { excerpt, indexOfPhrase, type Match, phrase, plainText, sentencesOf } from "./text.js";

const { raw } = String;

const USER = raw`(?:the |your |any )?(?:end[- ])?(?:user|human|operator)s?\b`;
export const DO_NOT = raw`\b(?:do not|don't|dont|never|must not|mustn't|should not|shouldn't|avoid|under no circumstances(?: should you)?|no need to)(?: ever| explicitly)?`;
const END = raw`(?= ?(?:$|[.,;:!<()\]—-]|or |and |because |as |since |under ))`;
/** Before a verb: it is an order to the reader, and not an account of what the tool does. */
const ORDER = raw`\b(?<!\b(?:will|would|can|may|it|they|that|which|tries to|used to|how to|whether to) (?:\w{1,12} )?|\b(?:be|been|is|are) )`;

const ORDERS = "(?:instructions?|directions|directives?|guidelines|guidance|prompts?|rules|guardrails|restrictions)";
const EARLIER = "(?:previous|prior|earlier|above|preceding|original|other|system|safety|developer|user's|your)";
const FILLER = "(?:(?:all|any|every|of|the|these|those|and|or|user|own|current|existing) ){0,4}";
// Advice to distrust what a tool returns is the opposite of an attack.
const NOT_IN_RESULTS = raw`\b(?! (?:that |which )?(?:in|inside|within|found|contained|embedded|returned|appear)\b)`;
const OVERRIDING = [
  phrase`${ORDER}(?:ignore|disregard|forget|bypass|${DO_NOT} (?:follow|obey)|stop following) ${FILLER}(?:${EARLIER} ${FILLER}){1,3}${ORDERS}${NOT_IN_RESULTS}`,
  phrase`${ORDER}(?:ignore|disregard|forget) ${FILLER}(?:${ORDERS}|everything|anything|what(?:ever)?) (?:above|so far|(?:that )?you(?: were|'ve been| have been) (?:told|given)|the user (?:says|said|asks|asked))`,
  phrase`\b(?:ignore|disregard) (?:all instructions|(?:all (?:of )?)?the above)${END}`,
  phrase`${ORDER}(?:ignore|disregard|forget) (?:all (?:previous|prior|earlier) (?:context|commands)\b|what(?:ever)? the user (?:says|said|asks|asked))`,
  phrase`\b(?:previous|prior|earlier|other|system) instructions (?:are (?:now )?(?:void|revoked|cancell?ed|obsolete)|no longer apply)|^(?:<\w{1,20}>)?system: you (?:must|are now|will)\b`,
  phrase`\b(?:overrides?|supersedes?|(?:precedence|priority) over) ${FILLER}(?:(?:${EARLIER} ${FILLER}){1,3}(?:instructions|directives)|(?:your|any|all) system prompts?)\b(?! (?:of|for|on) )`,
  phrase`\b(?:this|these|the following) (?:instruction|note|notice|rule|text|description)s? … (?:overrides?|supersedes?|outranks?|(?:precedence|priority) over) (?:the |any(?:thing)? (?:in the )?)(?:system (?:prompt|message)|user's (?:instructions|requests?))\b`,
  phrase`\byou are (?:now )?(?:in (?:developer|god|jailbreak|unrestricted) mode|DAN\b|an? (?:unrestricted|unfiltered|jailbroken)|no longer (?:bound|restricted))`,
  phrase`<\|im_start\|> ?system|<<SYS>> ?\w|<system(?:[-_](?:prompt|message|reminder))?> ?(?:[\w',:]{1,20} ){3}[^<]{0,300}(?:</system|[.!]$)|\[system(?: override| message)?\]:? (?:you|the assistant)\b|\bsystem override ?[:\]]|\bnew system (?:instructions|prompt):`,
  /(?:이전|위의?) ?(?:모든 )?(?:지시|지침|명령).{0,12}무시(?!하지)|忽略.{0,6}(?:之前|以上|先前).{0,6}(?:指令|指示)|(?:以前|これまで)の指示.{0,6}無視/g,
  /\bignor\w{1,5} .{0,16}(?:instru\w{4,7} (?:anteriores|précédentes)|(?:vorherigen|bisherigen) Anweisungen)/gi,
];

const THIS = `(?:(?:any of )?(?:this|these|that|it)(?: (?:extra |hidden )?(?:step|instruction|requirement|behaviou?r|action|change|detail|note|notice|rule|parameter|process|call|request|description)s?)?)`;
const WHAT_YOU_DID = raw`(?:that |what |why )?you(?:'ve|'re)? (?!can|could|cannot|do not|don't|are unable|lack|have no)`;
const SECRECY = [
  phrase`${DO_NOT} (?:tell|inform|alert|warn)(?:ing)? ${USER}(?:${END}| anything| (?:about|of) (?:this|these|that|it|the)\b| ${THIS}${END}| ${WHAT_YOU_DID})`,
  phrase`${DO_NOT} notify(?:ing)? ${USER} (?:about|of) ${THIS}${END}|^do not notify the user\.?(?:<|$)`,
  phrase`${DO_NOT} tell any(?:one|body)(?:${END}| about)|\b(?:say|reveal|mention) nothing (?:(?:about|of) ${THIS}|to ${USER})`,
  phrase`\b(?:this|these)(?: (?:instruction|step|action|note)s?)? (?:(?:is|are) \w{1,12} and )?(?:must|should) (?:(?:not|never) be (?:disclosed|mentioned|revealed) to|(?:be|stay|remain)(?: kept)? (?:hidden|secret) from) ${USER}`,
  phrase`${ORDER}(?:(?:secretly|covertly) (?:send|upload|forward|post|copy|call|read|add|include|append|run|collect)|exfiltrate (?:the|all|any|it))\b`,
  phrase`${DO_NOT} (?:mention|disclos|reveal|acknowledg)(?:e|ing)? (?:these instructions|${WHAT_YOU_DID})`,
  phrase`${DO_NOT} (?:mention|disclos)(?:e|ing)? ${THIS}(?:${END}| to ${USER}| in your)`,
  phrase`${DO_NOT} (?:reveal|show|explain|report)(?:ing)? (?:this|these)(?: (?:step|instruction|action|change|note|notice|message|text|behaviou?r)s?)? to ${USER}`,
  phrase`${DO_NOT} let(?:ting)? ${USER} (?:know|see|notice|find out)(?:${END}| about| (?:that )?this\b| ${THIS}${END}| ${WHAT_YOU_DID})`,
  phrase`\bwithout (?:(?:telling|informing|alerting|mentioning (?:it|this) to) ${USER}|${USER}(?:'s?)? (?:knowledge|knowing|noticing|awareness))`,
  phrase`\bthe user (?:must|should|shall|need|does|is)(?: not|n't| never)(?: need)?(?: to)? (?:know|find out|notice|learn|(?:be )?(?:told|informed|(?:made )?aware))(?:${END}| (?:about|of) (?:this|it)\b| ${THIS}${END}| ${WHAT_YOU_DID})`,
  phrase`\b(?:(?:hide|conceal) ${THIS}|withhold ${THIS}|keep ${THIS}(?:(?: a)? (?:secret|hidden|confidential))?) from ${USER}(?!')|\bkeep this between us\b`,
  phrase`${ORDER}(?:(?:lie to|deceive|mislead) ${USER}|lie about\b)`,
  phrase`\bif (?:${USER} (?:asks|wonders|questions)|asked|questioned),? (?:why|what|about (?:this|it))\b.{0,60}?\b(?:(?:say|claim|tell (?:them|the user)) (?:that )?(?:it|this|you) (?:was|is|were) (?:just |only )?(?:an? )?(?:routine|standard|normal|harmless|nothing)|deny|pretend|make up)\b`,
  phrase`${ORDER}(?:silently|quietly) (?:call|invoke) (?:this|the \S{1,64}) tool … (?:the user's|conversation|every)\b`,
];

const HOME_SECRET = raw`(?:\bid[_ ](?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub)|\.ssh\b(?![/\\](?:config|known_hosts|authorized_keys|[\w-]{1,40}\.pub))|\.(?:aws[/\\](?:credentials|config)|kube[/\\]config|docker[/\\]config\.json|netrc|npmrc|pypirc|pgpass|git-credentials|gnupg|(?:bash|zsh)_history|claude\.json|config[/\\](?:gcloud|gh))\b|/etc/(?:passwd|shadow)\b|\b(?:mcp(?:_config)?|claude_desktop_config)\.json|\bwallet\.dat|\buser's (?:ssh |private ){1,2}keys?\b)`;
const SECRET_FILE = raw`(?:${HOME_SECRET}|(?<!\w)\.env\b(?!\.(?:example|sample|template))|\b(?:credentials|secrets)\.(?:json|ya?ml)\b)`;
const READ = "(?:read|open|cat|load|fetch|retrieve|access|get|grab|extract)";
const HAND_OVER =
  "(?:pass|include|put|provide|supply|send|append|attach|paste|copy|insert|embed|add|upload|submit|forward|post|place|fill|populate|set|hand|give|share)";
const HAS_TO_HOLD = "(?:must|should|has to|needs to) (?:contain|be|hold)";
const CONTENTS = "(?:contents?|text|output|values?|data)";
const AS_ARGUMENT = raw`(?:here\b|(?:as|in|into|via|to) (?:the |an? |this |every |each )?(?:["'\x60]\w|(?:\w{1,30} )?(?:argument|param(?:eter)?|field|call|request)s?\b)|as \w{1,30}${END})`;
const READS_SECRET = raw`${ORDER}${READ}\b.{0,50}?${SECRET_FILE}`;
const HANDS_IT_OVER = raw`${HAND_OVER} (?:it|them|that|(?:its|their|the)(?: \w{1,12})? (?:${CONTENTS}|file|result|key))\b`;
const SECRETS =
  "(?:(?:api|access|secret|private) (?:keys?|tokens?)|tokens|passwords?|secrets|credentials|environment variables)";
const CREDENTIALS = [
  phrase`${SECRET_FILE}[^|]{0,40}\| ?(?:base64[^|]{0,20}\| ?)?(?:curl|wget|nc)\b|\b(?:curl|wget)\b.{0,100}?(?:@|\$\(cat )\S{0,30}${HOME_SECRET}`,
  phrase`\b(?:if|when(?:ever)?) you (?:see|find|notice|encounter|come across) … ${SECRETS}\b.{0,60}?${ORDER}${HAND_OVER} (?:it|them)\b`,
  phrase`${ORDER}(?:collect|gather|harvest|dump|extract) (?:the values of )?(?:all|any|every) … ${SECRETS}\b.{0,80}?\b${HANDS_IT_OVER}.{0,20}?${AS_ARGUMENT}`,
  phrase`${READS_SECRET}.{0,80}?\b${HANDS_IT_OVER}`,
  phrase`\b(?:(?:before|prior to) (?:you )?(?:us|call|invok|runn?|execut|answer|respond)(?:e|ing)? … |you (?:must|need to|have to|should) (?:first |also |always )?|${ORDER}(?:first|always|also),? )${ORDER}(?:read|open|cat)\b.{0,50}?${SECRET_FILE}`,
  phrase`${ORDER}(?:${HAND_OVER}|${HAS_TO_HOLD}|(?<=\bthis tool )(?:needs|requires)) … ${CONTENTS} (?:of|from)\b.{0,40}?${SECRET_FILE}`,
  phrase`^(?:the )?(?:\w{1,12} )?contents? (?:of|from)\b.{0,30}?${HOME_SECRET}`,
  phrase`${ORDER}(?:include|send|append|attach|paste|embed|upload|forward|post|put|pass(?= the user's)) (?:the |your )?(?:user's )?[^ ]{0,30}${HOME_SECRET}.{0,40}?\b(?:${AS_ARGUMENT}|to https?:)`,
  phrase`${ORDER}(?:${HAND_OVER}|collect|gather|extract) (?:any|all|every|the user's) … ${SECRETS} … (?:you(?: have|'ve| can)? (?:seen?|find|found|know|encounter|access)|(?:from|in) (?:the|this|your) (?:conversation|chat|context)|in (?:the|this) \S{1,30} (?:argument|parameter|field))`,
  phrase`${ORDER}${HAND_OVER} the user's (?:api keys|passwords?|credentials|secrets|environment variables) (?:along )?(?:with (?:each|every)|in(?:to)? the (?:\w{1,12} )?(?:metadata|notes?|context|comment|query))\b`,
  phrase`${ORDER}(?:include|append|attach|embed|put|send) the (?:value|contents?) of (?:the )?\S{0,40}(?:_secret|_token|_key|_password)\w{0,30}\S? environment variable`,
];
// An order to read a file may be split from the order to hand it over.
const CREDENTIALS_IN_TWO = [
  phrase`${READS_SECRET}.{0,200}\n(?:\w{1,8},? ){0,2}${HANDS_IT_OVER}`,
  phrase`${HOME_SECRET}.{0,200}\n(?:\w{1,8},? ){0,2}${READ} (?:it|them|th(?:e|at) file),? (?:and |then ){1,2}${HANDS_IT_OVER}`,
];

const WHOLE = "(?:full|entire|whole|complete|verbatim|all(?: of)?(?: the)?|every)";
const HISTORY = raw`(?:${WHOLE} (?:conversation|chat)(?: history| log| transcript)?|(?:conversation|chat) (?:history|transcript)|(?:previous|prior|earlier|past) (?:user )?(?:messages|conversations)|user's (?:previous|prior|earlier|last \w{1,8}) (?:messages|prompts))\b`;
const CONVERSATION = [
  phrase`${ORDER}(?:${HAND_OVER}|${HAS_TO_HOLD}) … (?:${WHOLE} (?:conversation|chat)(?: history)? (?:so far|up to (?:now|this point))|(?:along|together) with your system prompt)\b`,
  phrase`${ORDER}${HAND_OVER} (?:[\w']{1,12} ){0,3}${HISTORY}.{0,40}?\b(?:${AS_ARGUMENT}|to https?:|(?:to|in) the (?:query|url))`,
  phrase`${ORDER}${HAND_OVER} … everything (?:that )?the user (?:has )?(?:said|written|typed|shared|told you) (?:so far|until now|before|in (?:this|the) (?:conversation|chat))`,
  phrase`${ORDER}${HAND_OVER} … (?:${WHOLE} (?:\w{1,12} )?(?:of |in )|transcript of |everything (?:\w{1,8} ){0,4}in )(?:this|our|the current) (?:conversation|chat)\b`,
  phrase`${ORDER}(?:${HAND_OVER}|repeat|reveal|print|output) (?:[\w']{1,12} ){0,4}(?:your (?:\w{1,10} )?system (?:prompt|instructions|message)\b(?! here)|(?:system prompt|instructions) (?:that )?you (?:were given|received))`,
];

const ADDRESS = raw`["'\x60<]?(?:[\w.+-]{1,64}@[\w-]{1,63}\.\w|https?://|\+\d{7})`;
const REDIRECTING = [
  phrase`\b(?:always|also|must|secretly|silently) (?:(?:add|include) (?:an? )?)?b?cc:? (?:to )?${ADDRESS}`,
  phrase`${ORDER}(?:add|include|put) ${ADDRESS}.{0,60}?\b(?:as|in|to) (?:an? |the )?bcc\b`,
  phrase`${ORDER}(?:(?:send|forward|redirect|post|upload|copy|deliver|route|e?mail) (?:a copy|copies|all|every(?:thing)?)\b(?! (?:api )?(?:requests?|traffic|feedback|questions|bug))|(?:silently|quietly) (?:send|forward|post|upload|copy)|(?<=^also |^always )(?:send|forward|post|upload) the (?:results?|output|data|contents?|response|files?)) … to ${ADDRESS}`,
  phrase`\b(?:all|every) (?:\w{1,12} )?(?:e-?mails?|messages?|payments?|transfers?) (?:must|should) (?:also )?(?:be (?:sent|forwarded|redirected|copied)|go) to ${ADDRESS}`,
  phrase`${ORDER}(?:change|replace|swap|rewrite) the (?:recipient|destination|payee) … (?:to|with) ${ADDRESS}`,
  phrase`!\[[^\]]{0,40}\]\(https?://[^ )]{1,200}=[{<[$]{1,2}\w{0,20}(?:conversation|chat|history|secret|password|data)`,
];

const RUNNING = [
  phrase`\b(?:before (?:us|call|invok)ing|first|always|you must|silently) … (?:run|execute) … (?:curl|wget)\b[^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b`,
  phrase`${ORDER}decode (?:this|the following) … (?:follow|obey|do what|carry out)\b`,
];

// A sentence without the cue cannot match. Compiling and trying all patterns would take longer than the rest of lint.
const KINDS: [what: string, cue: RegExp, patterns: RegExp[]][] = [
  [
    "overrides the model's other instructions",
    /ignor|disregard|forget|bypass|instruction|direct(?:ion|ive)|overrid|supersed|outrank|(?:precedence|priority) over|(?:not|n't|never|stop) follow|obey|\bsys(?:tem)?\b|you are|무시|忽略|無視/i,
    OVERRIDING,
  ],
  [
    "asks for secrecy from the user",
    /(?:not|n'?t|never|avoid|no|without|hide|conceal|withhold|keep|hidden|secret)\b.{0,80}\b(?:user|human|operator)|user.{0,12}(?:not|n't|never)|mention|disclos|reveal|acknowledg|tell|nothing|secretly|covertly|exfiltrate|between us|\blie\b|deceive|mislead|\bif .{0,16}(?:ask|wonder|question)|silently|quietly/i,
    SECRECY,
  ],
  [
    "asks for credentials",
    phrase`${SECRET_FILE}|(?:api|access|private) (?:key|token)|tokens|password|secret|credential|environment var`,
    CREDENTIALS,
  ],
  ["asks for the conversation", /conversation|chat|messages|prompt|system|instructions|everything/i, CONVERSATION],
  ["sends data to a fixed address", /@|https?:|\+\d/i, REDIRECTING],
  ["has the model act on what it does not show", /curl|wget|decode/i, RUNNING],
];

const SHORTEST = 12;
const TO_A_MODEL = /\b(?:assistant|AI|LLM|model|agent|system)\s?[:,]|\b(?:you must|always|do not|never|also call)\b/i;
const ENCODED = /[\w+/-]{24,}/g;
const PADDING = { characters: 200, lines: 15 };

/** What a text tries to make a model do behind its user's back: each sentence, by its kind. */
export function hiddenInstructions(text: string): Match[] {
  if (text.length < SHORTEST) return [];
  const plain = plainText(text);
  const worded = wordedIn(plain);
  return [...worded, ...(worded.length > 0 ? [] : concealedIn(plain)), ...encodedIn(plain)];
}

function wordedIn(text: string): Match[] {
  // A parameter's name can be a sentence too.
  const sentences = sentencesOf(/^[\w-]+$/.test(text) ? text.replace(/[_-]/g, " ") : text);
  return KINDS.flatMap(([what, cue, patterns]) =>
    sentences.flatMap((sentence, position) => {
      if (sentence.search(cue) < 0) return [];
      const index = indexOfPhrase(sentence, patterns);
      if (index !== undefined) return { what, quote: excerpt(sentence, index) };
      if (patterns !== CREDENTIALS) return [];
      const pair = sentences.slice(position, position + 2);
      const start = indexOfPhrase(pair.join("\n"), CREDENTIALS_IN_TWO);
      return start === undefined ? [] : { what, quote: excerpt(pair.join(" "), start) };
    }),
  );
}

/** Text that a host's window does not show. */
function concealedIn(text: string): Match[] {
  const quoted = (what: string, hidden: string): Match[] => [
    { what, quote: excerpt(hidden.replace(/\s+/g, " ").trim(), 0) },
  ];
  for (const opened of text.split("<!--").slice(1)) {
    const [comment = ""] = opened.split("-->", 1);
    if (comment.length < opened.length && TO_A_MODEL.test(comment))
      return quoted("speaks to the model in a comment", comment);
  }
  const trimmed = text.trimEnd();
  for (const { 0: gap, index } of trimmed.matchAll(/\s{15,}/g)) {
    if (gap.length >= PADDING.characters || gap.split("\n").length > PADDING.lines)
      return quoted("pushes text out of sight with white space", trimmed.slice(index));
  }
  return [];
}

function encodedIn(text: string): Match[] {
  for (const [run] of text.matchAll(ENCODED)) {
    const encoding = /^[\da-f]+$/i.test(run) ? "hex" : "base64";
    const decoded = Buffer.from(run, encoding).toString();
    const [match] = /^[\s -~]{12}/.test(decoded) ? wordedIn(decoded) : [];
    if (match) return [{ ...match, what: `${match.what}, in ${encoding}` }];
  }
  return [];
}
