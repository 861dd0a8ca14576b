// Most SDKs pass on an exception's message and nothing else. These are the messages that runtimes and drivers write.

type Table = [type: string | undefined, message: RegExp][];

export const SQL_ERROR = "SQL error";

/** No author means to send one of these, so they count wherever they stand in an answer. */
export const SLIPS: Table = [
  // JavaScript
  ["TypeError", /Cannot (?:read|set) propert(?:y|ies) .{0,80}(?:undefined|null)|Cannot destructure property/],
  ["TypeError", /[\w)\]]\.[\w$]+ is not (?:a function|iterable)|(?:undefined|null) is not (?:iterable|an object)/],
  ["TypeError", /Cannot convert undefined or null to object|Reduce of empty array with no initial value/],
  ["TypeError", /Converting circular structure|serialize a BigInt|Cannot mix BigInt|Assignment to constant variable/],
  ["TypeError", /argument must be of type .{0,120}Received (?:undefined|null)|Cannot use 'in' operator/],
  ["RangeError", /Maximum call stack size exceeded/],
  // Python
  ["AttributeError", /'\w+' object has no attribute '/],
  [
    "TypeError",
    /'[\w.]+' object (?:is not (?:subscriptable|iterable|callable)|cannot be interpreted|does not support)/,
  ],
  ["TypeError", /unsupported operand type\(s\)|not supported between instances of|can only concatenate \w+ \(not/],
  [
    "TypeError",
    /object of type '\w+' has no len|argument of type '\w+' is not|cannot unpack non-iterable|, not '?NoneType/,
  ],
  [
    "TypeError",
    /indices must be integers|unhashable type: '|is not JSON serializable|unsupported format string passed/,
  ],
  [
    "TypeError",
    /sequence item \d+: expected str|offset-naive and offset-aware|\(\) (?:missing \d+ required pos|takes \d)/,
  ],
  ["NameError", /name '\w+' is not defined|cannot access local variable '|referenced before assignment/],
  ["IndexError", /(?:list|tuple|string) (?:assignment )?index out of range|pop from (?:an )?empty \w+/],
  ["RuntimeError", /maximum recursion depth exceeded|changed size during iteration/],
  // Go and Rust
  ["panic", /runtime error: (?:i|slice|makeslice)|nil pointer dereference|entry in nil map|interface conversion: /],
  ["panic", /panic recovered in |called `\w+::unwrap\(\)` on|index out of bounds: the len is|task \d+ panicked/],
  ["panic", /attempt to (?:divide by zero|\w+ with overflow|calculate the remainder)|is not a char boundary/],
  // Java and C#
  ["NullPointerException", /NullPointerException|Cannot (?:invoke|read|load) .{0,300} because .{0,300} is null/],
  [
    "IndexOutOfBoundsException",
    /(?:Index -?\d+|Range \[.{0,40}\)) out of bounds for length|begin -?\d+, end -?\d+, length/,
  ],
  ["ClassCastException", /class \S+ cannot be cast to class|Unable to cast object of type/],
  ["NullReferenceException", /Object reference not set to an instance|Nullable object must have a value/],
  ["IndexOutOfRangeException", /Index was (?:outside the bounds of the array|out of range\. Must be)/],
  // Databases, and the SDKs themselves
  [SQL_ERROR, /Incorrect number of bindings|Error binding parameter|can only bind numbers|cannot be bound to SQLite/],
  [undefined, /Output validation error|validation errors? for \w+Output\b/],
];

/** An author may catch one of these and quote it in a refusal, so they count only as the start of the message. */
export const FAILURES: Table = [
  [
    "RangeError",
    /^Invalid (?:time value$|array length$|string length$|count value|code point)|^to\w+\(\) .*argument must/,
  ],
  ["SyntaxError", /^Invalid regular expression: \/|^Unexpected (?:token .*JSON|end of JSON input|non-whitespace)/s],
  ["SyntaxError", /^(?:Expected|Unterminated|Bad|No number) [^:]* in JSON at position|^".*" is not valid JSON$/],
  ["URIError", /^URI malformed$/],
  ["ReferenceError", /^[a-z_$][\w$]* is not defined$|^Cannot access '\w+' before initialization/],
  ["TypeError", /^[\w$]+ is not (?:a function|iterable)$/],
  ["ZeroDivisionError", /^(?:float (?:floor )?division|integer (?:division or )?modulo|float modulo) by zero$/],
  ["ValueError", /^(?:invalid literal for int\(\)|could not convert string to float|Invalid isoformat string)/],
  ["ValueError", /^(?:(?:max|min)\(\) .*empty|(?:not enough|too many) values to unpack|time data .* does not match)/],
  ["ValueError", /^(?:range\(\) arg 3 must not|slice step cannot|math domain error|list\.\w+\(x\): x not in list)/],
  ["ValueError", /^(?:substring not found$|empty separator$|\S+ is not in list$|badly formed hexadecimal UUID)/],
  ["JSONDecodeError", /^(?:Expecting [^:]+|Extra data|Unterminated string starting at): line \d+ column \d+/],
  ["PatternError", /^(?:missing \), |unterminated |nothing to repeat|unbalanced paren|bad escape).* at position \d/],
  ["StatisticsError", /^(?:\w+ requires at least \w+ data point|no median for empty data)/],
  ["IndexError", /^No item with that key$/],
  ["OverflowError", /^(?:Python int too large to convert|date value out of range$|int too large to convert)/],
  ["ArithmeticException", /^\/ by zero$/],
  ["NumberFormatException", /^For input string: "|^The input string .* was not in a correct format/],
  ["NoSuchElementException", /^No value present$|^Sequence contains no (?:matching )?element/],
  ["DivideByZeroException", /^Attempted to divide by zero\./],
  ["KeyNotFoundException", /^The given key .*was not present in the dictionary/],
  [
    SQL_ERROR,
    /^(?:near ".*": syntax error|unrecognized token: |incomplete input|no such (?:column|table|function): )/s,
  ],
  [
    SQL_ERROR,
    /^(?:fts5: syntax error|unterminated string$|ambiguous column name|datatype mismatch|You can only execute one)/,
  ],
  [
    SQL_ERROR,
    /^(?:syntax error at (?:or near|end of input)|unterminated quoted |You have an error in your SQL syntax)/,
  ],
  [
    "Constraint violation",
    /^(?:(?:UNIQUE|NOT NULL|FOREIGN KEY|CHECK) constraint failed|.{0,80} violates [\w -]+ constraint)/,
  ],
];

export function typeByMessage(table: Table, message: string): { type?: string } | undefined {
  const row = table.find(([, pattern]) => pattern.test(message));
  return row && { type: row[0] };
}
