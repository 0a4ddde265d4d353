import { quoteName, quoteString } from '../../protocol/names.ts';
import { castName, NEGATION, operatorName, writtenName } from '../functions/names.ts';
import { columnsInHashOrder } from '../schema/hash-order.ts';
import type { QualifiedName } from '../syntax/tree/names.ts';
import type { Arithmetic, Call, Cast, Negation, TermNode } from '../syntax/tree/terms.ts';
import type { TypeNode } from '../syntax/tree/types.ts';

export type CallLike = Call | Arithmetic | Negation | Cast;

/** Operators and casts are calls of native functions. */
export function asCall(node: CallLike): { readonly name: QualifiedName; readonly arguments: readonly TermNode[] } {
  switch (node.kind) {
    case 'call':
      return node;
    case 'arithmetic':
      return { name: operatorName(node.operator), arguments: [node.left, node.right] };
    case 'negation':
      return { name: NEGATION, arguments: [node.operand] };
    case 'cast':
      return { name: castName(node.type), arguments: [node.operand] };
  }
}

/** As Cassandra's errors print it, with nothing escaped. */
export const termText = (node: TermNode): string => print(node, false);

/** As a result column's name has it, where the user type of a hint has its keyspace. */
export const qualifiedTermText = (node: TermNode, keyspace: string): string => print(node, false, keyspace);

/** As CQL that can be parsed again. */
export const termSource = (node: TermNode): string => print(node, true);

function print(node: TermNode, isSource: boolean, hintKeyspace?: string): string {
  const text = (part: TermNode): string => print(part, isSource, hintKeyspace);
  const list = (parts: readonly TermNode[]): string => parts.map(text).join(', ');
  switch (node.kind) {
    case 'constant':
      if (node.form !== 'string') return node.text;
      return isSource ? quoteString(node.text) : `'${node.text}'`;
    case 'null':
      return 'NULL';
    case 'marker':
      return '?';
    case 'list':
      return `[${list(node.elements)}]`;
    case 'set':
      return `{${list(node.elements)}}`;
    case 'tuple':
      return `(${list(node.elements)})`;
    case 'map':
      return `{${node.entries.map(([key, value]) => `${text(key)}: ${text(value)}`).join(', ')}}`;
    case 'user': {
      const texts = new Map([...node.fields].map(([name, value]) => [name, text(value)]));
      const fields = columnsInHashOrder(texts.keys()).map(
        (name) => `${isSource ? quoteName(name) : name}: ${texts.get(name)}`,
      );
      return `{${fields.join(', ')}}`;
    }
    case 'hint':
      return `(${hintText(node.type, hintKeyspace)})${text(node.operand)}`;
    default: {
      const { name, arguments: operands } = asCall(node);
      const keyspace = name.keyspace === undefined ? '' : `${quoteName(name.keyspace)}.`;
      return `${keyspace}${name.name === 'token' ? name.name : quoteName(name.name)}(${list(operands)})`;
    }
  }
}

/** A type as it was written, but for the keyspace that a user type's name gains. */
export function hintText(node: TypeNode, keyspace: string | undefined): string {
  const list = (...types: readonly TypeNode[]): string => types.map((type) => hintText(type, keyspace)).join(', ');
  switch (node.kind) {
    case 'native':
      return node.name;
    case 'list':
    case 'set':
      return `${node.kind}<${list(node.element)}>`;
    case 'map':
      return `map<${list(node.key, node.value)}>`;
    case 'tuple':
      return `tuple<${list(...node.elements)}>`;
    case 'vector':
      return `vector<${list(node.element)}, ${node.dimension}>`;
    case 'frozen':
      return `frozen<${list(node.inner)}>`;
    case 'user':
      return writtenName({ keyspace: node.name.keyspace ?? keyspace, name: node.name.name });
    case 'custom':
      return `'${node.className}'`;
  }
}
