// Two relations may share a column only as the two ends of a range, or as tests on a collection's elements.
import { invalid } from '../../protocol/errors.ts';
import { namesOf } from '../schema/columns.ts';
import type { Column } from '../schema/table.ts';
import { type Range, type Restriction, type TokenRestriction } from './restriction.ts';

const EXCLUSIVE = { equal: 'an Equal', in: 'a IN', like: 'a LIKE', nearest: 'an ANN' };

/** Columns outside the key go by their names, as signed bytes. */
function compareColumns(a: Column, b: Column): number {
  const signed = ({ name }: Column): Uint8Array => Buffer.from(name).map((byte) => byte ^ 0x80);
  return a.position - b.position || Buffer.compare(signed(a), signed(b));
}

/** Adds to restrictions that are in the order of their columns, and keeps that order. */
export function addRestriction(restrictions: Restriction[], added: Restriction): void {
  const at = restrictions.findIndex(({ columns }) => columns.some((column) => added.columns.includes(column)));
  if (at < 0) {
    const next = restrictions.findIndex(({ columns }) => compareColumns(columns[0], added.columns[0]) > 0);
    restrictions.splice(next < 0 ? restrictions.length : next, 0, added);
    return;
  }
  const [merged] = restrictions.splice(at, 1).map((existing) => merge(existing, added));
  // The longer bound of a range can reach a column that has a restriction of its own.
  addRestriction(restrictions, merged);
}

export function mergeTokens(existing: TokenRestriction, added: TokenRestriction): TokenRestriction {
  const names = namesOf(existing.columns);
  if (existing.kind === 'equal') throw exclusiveError(names, existing.kind);
  if (added.kind === 'equal') {
    throw invalid(`Columns "${names}" cannot be restricted by both an equality and an inequality relation`);
  }
  return mergeRanges(existing, added, names);
}

function merge(existing: Restriction, added: Restriction): Restriction {
  const shared = existing.columns.filter((column) => added.columns.includes(column));
  const names = namesOf(shared, ' ,');
  if (existing.kind === 'contains') {
    if (added.kind !== 'contains') {
      throw invalid(
        `Collection column ${names} can only be restricted by CONTAINS, CONTAINS KEY, or map-entry equality`,
      );
    }
    existing.tests.push(...added.tests);
    return existing;
  }
  if (existing.kind !== 'range') throw exclusiveError(names, existing.kind);
  if (added.kind !== 'range') {
    throw invalid(`Column "${names}" cannot be restricted by both an equality and an inequality relation`);
  }
  if (existing.columns[0] !== added.columns[0]) {
    throw invalid(
      `Column "${shared[0].name}" cannot be restricted by two inequalities not starting with the same column`,
    );
  }
  return mergeRanges(existing, added, names);
}

function mergeRanges(existing: Range, added: Range, names: string): Range {
  if (existing.lower && added.lower)
    throw invalid(`More than one restriction was found for the start bound on ${names}`);
  if (existing.upper && added.upper) throw invalid(`More than one restriction was found for the end bound on ${names}`);
  return {
    kind: 'range',
    columns: existing.columns.length >= added.columns.length ? existing.columns : added.columns,
    isTuple: existing.isTuple || added.isTuple,
    lower: existing.lower ?? added.lower,
    upper: existing.upper ?? added.upper,
  };
}

function exclusiveError(names: string, kind: keyof typeof EXCLUSIVE): Error {
  return invalid(`${names} cannot be restricted by more than one relation if it includes ${EXCLUSIVE[kind]}`);
}
