// From a type as a statement writes it to the type itself, with Cassandra's rules on what may nest in what.
import { invalid } from '../../protocol/errors.ts';
import type { CqlType } from '../../protocol/types/cql-type.ts';
import { customTypeOf } from '../../protocol/types/custom.ts';
import type { TypeNode } from '../syntax/tree/types.ts';
import type { TypeReference } from './changes.ts';
import { typeOfClassName } from './class-names.ts';
import type { Schema } from './schema.ts';
import { resolveReference, type UserTypes } from './type-references.ts';

/** The protocol counts them in 16 bits. */
const MAX_TUPLE_FIELDS = 0xffff;

type CollectionNode = Extract<TypeNode, { kind: 'list' | 'set' | 'map' }>;

interface Scope {
  readonly keyspace: string;
  readonly types: UserTypes;
}

/** User types are those of `keyspace`, the keyspace of the table or other object that the statement is about. */
export function resolveType(node: TypeNode, schema: Schema, keyspace: string): CqlType {
  const types = schema.keyspaces.get(keyspace)?.types ?? new Map();
  return resolveReference(check(node, false, { keyspace, types }), types);
}

/** Freezing reaches all the way down, except into a vector. */
function check(node: TypeNode, frozen: boolean, scope: Scope): TypeReference {
  switch (node.kind) {
    case 'native':
      return node.name === 'varchar' ? 'text' : node.name;
    case 'custom':
      if (customTypeOf(node.className)) return { kind: 'custom', className: node.className };
      return check(typeOfClassName(node.className), frozen, scope);
    case 'frozen':
      return check(node.inner, true, scope);
    case 'list':
    case 'set':
    case 'map':
      checkElements(node, frozen);
      return { kind: node.kind, of: elementsOf(node).map((element) => check(element, frozen, scope)), frozen };
    case 'tuple':
      if (node.elements.some((element) => isNative(element, 'counter')))
        throw invalid('Counters are not allowed inside tuples');
      if (node.elements.length > MAX_TUPLE_FIELDS) throw invalid(`A tuple may have at most ${MAX_TUPLE_FIELDS} fields`);
      return { kind: 'tuple', of: node.elements.map((element) => check(element, true, scope)) };
    case 'vector':
      checkDimension(node.dimension);
      return { kind: 'vector', of: check(node.element, false, scope), dimension: node.dimension };
    case 'user': {
      const { keyspace = scope.keyspace, name } = node.name;
      if (keyspace !== scope.keyspace) {
        throw invalid(
          `Statement on keyspace ${scope.keyspace} cannot refer to a user type in keyspace ${keyspace}; ` +
            'user types can only be used in the keyspace they are defined in',
        );
      }
      if (!scope.types.has(name)) throw invalid(`Unknown type ${keyspace}.${name}`);
      return { kind: 'user', name, frozen };
    }
  }
}

function checkElements(node: CollectionNode, frozen: boolean): void {
  const refuse = (rule: string): Error => invalid(`${rule}: ${typeText(node, frozen)}`);
  const checkFrozen = (element: TypeNode): void => {
    if (frozen) return;
    if (element.kind === 'user') throw refuse('Non-frozen UDTs are not allowed inside collections');
    if (isCollection(element)) throw refuse('Non-frozen collections are not allowed inside collections');
  };
  const value = node.kind === 'map' ? node.value : node.element;
  checkFrozen(value);
  if (isNative(value, 'counter')) throw refuse('Counters are not allowed inside collections');
  if (node.kind === 'set' && isNative(value, 'duration')) throw refuse('Durations are not allowed inside sets');
  if (node.kind !== 'map') return;
  if (isNative(node.key, 'counter')) throw refuse('Counters are not allowed inside collections');
  if (isNative(node.key, 'duration')) throw refuse('Durations are not allowed as map keys');
  checkFrozen(node.key);
}

/** A type as written, the way Cassandra's errors print it. Some give user types their `keyspace`. */
export function typeText(node: TypeNode, frozen = false, keyspace?: string): string {
  const wrap = (text: string): string => (frozen ? `frozen<${text}>` : text);
  const list = (nodes: readonly TypeNode[], areFrozen: boolean): string =>
    nodes.map((element) => typeText(element, areFrozen, keyspace)).join(', ');
  switch (node.kind) {
    case 'native':
      return node.name === 'varchar' ? 'text' : node.name;
    case 'custom':
      return `'${node.className}'`;
    case 'frozen':
      return list([node.inner], true);
    case 'list':
    case 'set':
    case 'map':
      return wrap(`${node.kind}<${list(elementsOf(node), frozen)}>`);
    case 'tuple':
      return `tuple<${list(node.elements, true)}>`;
    case 'vector':
      return `vector<${list([node.element], false)}, ${node.dimension}>`;
    case 'user': {
      const qualifier = node.name.keyspace ?? keyspace;
      return wrap(qualifier === undefined ? node.name.name : `${qualifier}.${node.name.name}`);
    }
  }
}

const elementsOf = (node: CollectionNode): TypeNode[] =>
  node.kind === 'map' ? [node.key, node.value] : [node.element];
const isCollection = (node: TypeNode): boolean => node.kind === 'list' || node.kind === 'set' || node.kind === 'map';
const isNative = (node: TypeNode, name: string): boolean => node.kind === 'native' && node.name === name;

export function checkDimension(dimension: number): void {
  if (dimension <= 0) throw invalid(`vectors may only have positive dimensions; given ${dimension}`);
}
