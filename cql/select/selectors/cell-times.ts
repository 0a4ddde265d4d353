// WRITETIME, MAXWRITETIME and TTL.
import { invalid } from '../../../protocol/errors.ts';
import { listOf } from '../../../protocol/types/composites.ts';
import type { Value } from '../../../protocol/types/cql-type.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { packList } from '../../../protocol/types/packing.ts';
import { bigintValue, intValue } from '../../../protocol/types/values.ts';
import { type Cell, NEVER } from '../../../storage/model/row.ts';
import { compareTimestamps, timestampToBigInt } from '../../../storage/model/timestamp.ts';
import { typeFit } from '../../functions/argument.ts';
import { isKeyColumn } from '../../rows/column-values.ts';
import type { SelectorNode } from '../../syntax/tree/selectors.ts';
import { type Scope, type Selectable, lateTextOf, selectable } from './selectable.ts';
import type { Evaluation } from './selector.ts';

type CellTimeNode = Extract<SelectorNode, { kind: 'writetime' | 'maxwritetime' | 'ttl' }>;

export function selectCellTime(node: CellTimeNode, operand: Selectable, { columns, boundParts }: Scope): Selectable {
  const column = columns[columns.length - 1];
  const { kind } = node;
  const scalar = kind === 'ttl' ? natives.int : natives.bigint;
  // Only a whole unfrozen value, or a slice of one, has several cells.
  const isWhole = node.operand.kind === 'column' || node.operand.kind === 'slice';
  const isList = kind !== 'maxwritetime' && isWhole && operand.type?.multiCell === true;
  const type = isList ? listOf(scalar, false) : scalar;
  const name = `${kind}(${lateTextOf(operand)})`;
  const timeOf = (cell: Cell | undefined, { execution }: Evaluation): Value => {
    if (!cell) return null;
    if (kind !== 'ttl') return bigintValue(timestampToBigInt(cell.timestamp));
    return cell.expirySeconds === NEVER ? null : intValue(cell.expirySeconds - execution.nowSeconds);
  };
  const time = selectable(`${kind}(${operand.text})`, type, () => {
    const before = boundParts.all;
    const origin = isKeyColumn(column) ? undefined : operand.prepare(undefined).origin;
    boundParts.timed += boundParts.all - before;
    if (!origin) {
      throw invalid(`Cannot use selection function ${kind} on PRIMARY KEY part ${column.name}`);
    }
    const evaluate = (at: Evaluation): Value => {
      const cells = origin.cells(at);
      if (cells.length === 0) return null;
      return isList ? packList(cells.map((cell) => timeOf(cell, at))) : timeOf(cells.reduce(later), at);
    };
    return { name, type, evaluate };
  });
  // As an argument, Cassandra takes the time of one element for a list too, and so refuses arithmetic on it.
  const asArgument = kind !== 'maxwritetime' && column.type.multiCell ? listOf(scalar, false) : type;
  return { ...time, fit: (receiver) => typeFit(asArgument, receiver.type) };
}

function later(a: Cell | undefined, b: Cell | undefined): Cell | undefined {
  return a && b ? (compareTimestamps(a.timestamp, b.timestamp) >= 0 ? a : b) : (a ?? b);
}
