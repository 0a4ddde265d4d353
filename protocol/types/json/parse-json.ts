// `JSON.parse` will not do: it rounds large integers, cannot tell 1 from 1.0, and refuses text after the first value,
// which Cassandra ignores. The errors are those that Cassandra passes on from its JSON library.
import { MalformedValueError } from '../cql-type.ts';
import { isJsonArray, isJsonObject, type Json } from './json.ts';

const MAX_DEPTH = 1000;
const MAX_NUMBER_DIGITS = 1000;
const ANY_VALUE = "(JSON String, Number, Array, Object or token 'null', 'true' or 'false')";
const SOURCE = 'Source: REDACTED (`StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION` disabled)';
/** A Java identifier, which is read one UTF-16 unit at a time. */
const WORD =
  /(?=[\0-\uffff])[\p{L}\p{Nl}\p{Sc}\p{Pc}](?:(?=[\0-\uffff])[\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}\p{Cf}])*|[+-]Infinity/uy;
const LITERALS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);

const ExceptionClass = {
  syntax: 'core.JsonParseException',
  end: 'core.io.JsonEOFException',
  limit: 'core.exc.StreamConstraintsException',
  format: 'databind.exc.InvalidFormatException',
  mismatch: 'databind.exc.MismatchedInputException',
};

/** `message` starts with the class of Cassandra's exception, and `reason` is the rest. */
export class JsonSyntaxError extends MalformedValueError {
  constructor(
    kind: keyof typeof ExceptionClass,
    readonly reason: string,
  ) {
    super(`com.fasterxml.jackson.${ExceptionClass[kind]}: ${reason}`);
  }
}

export function parseJson(text: string): Json {
  return new Parser(text).document();
}

/** For INSERT JSON, which takes an object or, only to refuse it, null. */
export function parseJsonObject(text: string): ReadonlyMap<string, Json> | null {
  const json = parseJson(text);
  if (json === null || isJsonObject(json)) return json;
  const reason = typeof json === 'string' ? notFromString(json) : notFromToken(json);
  throw new JsonSyntaxError(json === '' ? 'format' : 'mismatch', `${reason}\n at ${locate(text, text.search(/\S/))}`);
}

function notFromString(text: string): string {
  if (text === '') {
    return (
      'Cannot coerce empty String ("") to element of `java.util.LinkedHashMap` ' +
      '(but could if coercion was enabled using `CoercionConfig`)'
    );
  }
  return (
    'Cannot construct instance of `java.util.LinkedHashMap` (although at least one Creator exists): ' +
    `no String-argument constructor/factory method to deserialize from String value ('${text}')`
  );
}

function notFromToken(json: Json): string {
  const [kind, token] = isJsonArray(json)
    ? ['Array', 'START_ARRAY']
    : typeof json === 'boolean'
      ? ['Boolean', json ? 'VALUE_TRUE' : 'VALUE_FALSE']
      : typeof json === 'bigint'
        ? ['Integer', 'VALUE_NUMBER_INT']
        : ['Floating-point', 'VALUE_NUMBER_FLOAT'];
  const target = 'type `java.util.LinkedHashMap<java.lang.Object,java.lang.Object>`';
  return `Cannot deserialize value of ${target} from ${kind} value (token \`JsonToken.${token}\`)`;
}

function locate(text: string, at: number): string {
  const lines = text.slice(0, at).split(/\r\n?|\n/);
  return `[${SOURCE}; line: ${lines.length}, column: ${lines[lines.length - 1].length + 1}]`;
}

class Parser {
  private at = 0;

  constructor(private readonly text: string) {}

  document(): Json {
    const first = this.peek();
    if (first === undefined) {
      throw new JsonSyntaxError('mismatch', `No content to map due to end-of-input\n at [${SOURCE}; line: 1]`);
    }
    const json = this.value(1);
    // What follows the first value is ignored, unless it touches a number.
    const touchesNumber = /[\d-]/.test(first) && /[^ \t\r\n]/.test(this.text.at(this.at) ?? ' ');
    return touchesNumber ? this.unexpected(': Expected space separating root-level values') : json;
  }

  private value(depth: number): Json {
    const first = this.peek() ?? '';
    if (first === '"') return this.string();
    if (first === '[' || first === '{') {
      if (depth <= MAX_DEPTH) return first === '[' ? this.array(depth) : this.object(depth);
      throw overLimit('Document nesting depth', depth, MAX_DEPTH, 'getMaxNestingDepth');
    }
    const word = this.match(WORD);
    if (word !== '') return this.literal(word);
    if (/[\d+-]/.test(first)) return this.number();
    return this.unexpected(`: expected a valid value ${ANY_VALUE}`);
  }

  private literal(word: string): Json {
    const literal = LITERALS.get(word);
    if (literal !== undefined) return literal;
    if (!/^(NaN|[+-]?Infinity)$/.test(word)) this.fail(`Unrecognized token '${word}': was expecting ${ANY_VALUE}`);
    return this.fail(`Non-standard token '${word}': enable \`JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS\` to allow`);
  }

  private number(): bigint | number {
    const start = this.at;
    if (this.match(/\+/y)) {
      const advice = 'enable `JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS` to allow';
      const reason = `in numeric value: JSON spec does not allow numbers to have plus signs: ${advice}`;
      this.fail(`Unexpected character (${describe('+')}) ${reason}`);
    }
    if (this.match(/-?0(?=\d)/y)) this.fail('Invalid numeric value: Leading zeroes not allowed');
    this.match(/-/y);
    if (!this.match(/\d+/y)) {
      this.unexpected(' in numeric value: expected digit (0-9) to follow minus sign, for valid numeric value');
    }
    const wholeEnd = this.at;
    const requireDigits = (after: string): void => {
      if (this.match(/\d+/y)) return;
      this.unexpected(` in numeric value: ${after} not followed by a digit`, this.at - 1);
    };
    if (this.match(/\./y)) requireDigits('Decimal point');
    if (this.match(/[eE][+-]?/y)) requireDigits('Exponent indicator');
    const written = this.text.slice(start, this.at);
    const digits = written.replace(/\D/g, '').length;
    if (digits > MAX_NUMBER_DIGITS)
      throw overLimit('Number value length', digits, MAX_NUMBER_DIGITS, 'getMaxNumberLength');
    return this.at === wholeEnd ? BigInt(written) : Number(written);
  }

  private string(): string {
    const start = this.at++;
    for (;;) {
      // eslint-disable-next-line no-control-regex -- JSON forbids these in a string
      this.match(/[^"\\\x00-\x1f]+/y);
      const next = this.text.at(this.at);
      if (next === '"') return JSON.parse(this.text.slice(start, ++this.at)) as string;
      if (next === undefined)
        this.fail('Unexpected end-of-input: was expecting closing quote for a string value', 'end');
      if (next === '\\') this.escape();
      else
        this.fail(
          `Illegal unquoted character (${describe(next)}): has to be escaped using backslash to be included in string value`,
        );
    }
  }

  private escape(): void {
    if (this.match(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y)) return;
    const isUnicode = this.match(/\\(?:u[\da-fA-F]*)?/y).length > 1;
    if (this.at === this.text.length) this.fail('Unexpected end-of-input in character escape sequence', 'end');
    if (isUnicode) this.unexpected(': expected a hex-digit for character escape sequence');
    this.fail(`Unrecognized character escape ${describe(this.text[this.at])}`);
  }

  private array(depth: number): Json[] {
    const items: Json[] = [];
    this.entries('Array', ']', () => items.push(this.value(depth + 1)));
    return items;
  }

  private object(depth: number): Map<string, Json> {
    const members = new Map<string, Json>();
    const requireMore = (): string =>
      this.peek() ?? this.fail('Unexpected end-of-input within/between Object entries', 'end');
    this.entries('Object', '}', () => {
      if (this.peek() !== '"') this.unexpected(': was expecting double-quote to start field name');
      const name = this.string();
      if (requireMore() !== ':') this.unexpected(': was expecting a colon to separate field name and value');
      this.at++;
      requireMore();
      members.set(name, this.value(depth + 1));
    });
    return members;
  }

  private entries(kind: string, close: string, readEntry: () => void): void {
    const start = this.at++;
    for (let isFirst = true, next = this.peek(); next !== close; isFirst = false, next = this.peek()) {
      if (next === undefined) {
        const marker = `start marker at ${locate(this.text, start)}`;
        this.fail(`Unexpected end-of-input: expected close marker for ${kind} (${marker})`, 'end');
      }
      if (next === ']' || next === '}') {
        const opening = `for ${kind} starting at ${locate(this.text, start)}`;
        this.fail(`Unexpected close marker '${next}': expected '${close}' (${opening})`);
      }
      if (!isFirst && !this.match(/,/y)) this.unexpected(`: was expecting comma to separate ${kind} entries`);
      if (this.peek() === undefined) this.fail(`Unexpected end-of-input within/between ${kind} entries`);
      readEntry();
    }
    this.at++;
  }

  /** Moves past white space, and gives the character after it. */
  private peek(): string | undefined {
    if (this.text.charCodeAt(this.at) <= 0x20) this.match(/[ \t\r\n]*/y);
    if (this.text[this.at] !== '/') return this.text.at(this.at);
    return this.unexpected(
      ": maybe a (non-standard) comment? (not recognized as one since Feature 'ALLOW_COMMENTS' not enabled for parser)",
    );
  }

  /** Moves past what a sticky pattern matches, and gives it. */
  private match(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  private unexpected(reason: string, reportedAt = this.at): never {
    const character = this.text.at(this.at) ?? this.fail('Unexpected end-of-input in a Number value', 'end');
    this.at = reportedAt;
    return this.fail(`Unexpected character (${describe(character)})${reason}`);
  }

  private fail(reason: string, kind: 'syntax' | 'end' = 'syntax'): never {
    throw new JsonSyntaxError(kind, `${reason}\n at ${locate(this.text, this.at)}`);
  }
}

function describe(character: string): string {
  const code = character.charCodeAt(0);
  if (/\p{Cc}/u.test(character)) return `(CTRL-CHAR, code ${code})`;
  return `'${character}' (code ${code}${code > 0xff ? ` / 0x${code.toString(16)}` : ''})`;
}

function overLimit(what: string, found: number, limit: number, getter: string): JsonSyntaxError {
  const reason = `${what} (${found}) exceeds the maximum allowed (${limit}, from \`StreamReadConstraints.${getter}()\`)`;
  return new JsonSyntaxError('limit', reason);
}
