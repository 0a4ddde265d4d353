// An index is a hidden table whose keys are a term and then a base row's key. A term is a value in an order-preserving
// form, cut short: it only has to find candidates, because every row that is found is tested again.
//
//   entry key   01, the term with 00 written as 00 FF, 00 00, the base key
import { Reader } from '../../protocol/bytes/reader.ts';
import { Writer } from '../../protocol/bytes/writer.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import { readMarked, writeEscaped, writeMarked } from '../../protocol/types/key-encoding.ts';
import { natives } from '../../protocol/types/natives.ts';
import { packFields } from '../../protocol/types/packing.ts';
import { afterPrefix } from '../keys/spans.ts';
import type { Index } from '../schema/table.ts';
import { type Analyzer, analyzerOf } from './analyzers.ts';
import type { Condition, Limit } from './condition.ts';
import { indexedTypeOf } from './elements.ts';
import { isText, sasiModeOf } from './options.ts';

const ENTRY = 0x01;
const MAX_TERM_BYTES = 128;
/** An index for `LIKE '%x%'` has a term for each suffix of a word, so these are kept shorter. */
const MAX_SUFFIX_BYTES = 16;
/** As in Cassandra, SASI does not index a longer word, nor an empty one. */
const MAX_SASI_WORD_BYTES = 1024;

/** The entries in `[start, end)`. With `isOneTerm`, `start` is that term, and they are in the order of the base keys. */
export interface TermRange {
  readonly start: Buffer;
  readonly end: Buffer;
  readonly isOneTerm: boolean;
}

const ALL_TERMS: TermRange = { start: Buffer.of(ENTRY), end: Buffer.of(ENTRY + 1), isOneTerm: false };

/** SAI puts IPv4 addresses at ::ffff:0:0, and terms mix them with the others. The two agree within one family. */
function isInByteOrder({ lower, upper }: { lower: Limit | undefined; upper: Limit | undefined }): boolean {
  if (lower?.value.length === 4) return upper?.value.length === 4;
  return lower?.value.length === 16 && lower.value.readUInt32BE() > 0 && upper?.value.length !== 4;
}

const out = new Writer(8192);

/** Makes one index's terms, in the form in which they begin an entry's key. */
export class Terms {
  private readonly type: CqlType;
  private readonly analyzer: Analyzer | undefined;
  private readonly holdsSuffixes: boolean;
  private readonly maxBytes: number;

  constructor(private readonly index: Index) {
    this.type = indexedTypeOf(index);
    this.analyzer = analyzerOf(index);
    this.holdsSuffixes = index.kind === 'sasi' && sasiModeOf(index) === 'CONTAINS' && isText(this.type);
    this.maxBytes = this.holdsSuffixes ? MAX_SUFFIX_BYTES : MAX_TERM_BYTES;
  }

  /** Of a value of the indexed type: the column's, or that of its keys, values or entries. */
  of(value: Buffer): Buffer[] {
    let words = this.wordsOf(value);
    if (this.index.kind === 'sasi') words = words.filter(({ length }) => length > 0 && length <= MAX_SASI_WORD_BYTES);
    if (this.holdsSuffixes) words = words.flatMap((word) => Array.from(word, (_, at) => word.subarray(at)));
    return words.map((word) => this.term(word));
  }

  /** Every row that meets the condition has a term in each of these. */
  rangesOf(condition: Condition): TermRange[] {
    if (condition.operator === 'IN') return [];
    if (condition.operator === 'RANGE') {
      if (this.index.kind === 'sai' && this.type === natives.inet && !isInByteOrder(condition)) return [ALL_TERMS];
      const start = condition.lower ? this.edge(condition.lower, true) : ALL_TERMS.start;
      return [{ start, end: condition.upper ? this.edge(condition.upper, false) : ALL_TERMS.end, isOneTerm: false }];
    }
    const given = condition.operator === 'ENTRY' ? packFields([condition.key, condition.value]) : condition.value;
    const value = this.index.column.kind === 'clustering' ? this.asReadFromKey(given) : given;
    const isOpenEnded = condition.operator === 'LIKE' && (condition.match === 'prefix' || condition.match === 'infix');
    return this.wordsOf(value).map((word) => {
      const term = this.term(word);
      const isOneTerm = !isOpenEnded || word.length >= this.maxBytes;
      const start = isOneTerm ? term : term.subarray(0, -2);
      return { start, end: afterPrefix(start), isOneTerm };
    });
  }

  /** A clustering column's terms are made from the row's key, in which a tuple of nulls reads as an empty value. */
  private asReadFromKey(value: Buffer): Buffer {
    out.truncate();
    writeMarked(out, this.type, value);
    readMarked(new Reader(out.take()), this.type, out);
    return out.take();
  }

  private wordsOf(value: Buffer): Buffer[] {
    if (isText(this.type)) return this.analyzer ? this.analyzer(value) : [value];
    out.truncate();
    writeMarked(out, this.type, value);
    return [out.take()];
  }

  private term(word: Buffer): Buffer {
    out.truncate();
    writeEscaped(out.byte(ENTRY), word.length > this.maxBytes ? word.subarray(0, this.maxBytes) : word);
    return out.take();
  }

  /** A term that was cut short also stands for other values, so it is never left out. */
  private edge({ value, inclusive }: Limit, isStart: boolean): Buffer {
    const [word] = this.wordsOf(value);
    const term = this.term(word);
    return (inclusive || word.length >= this.maxBytes) === isStart ? term : afterPrefix(term);
  }
}
