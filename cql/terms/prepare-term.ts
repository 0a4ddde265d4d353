// A term takes its type from its receiver. Preparing checks that the two suit each other, turns what is constant into
// bytes, and tells the statement's variables about each marker.
import { invalid } from '../../protocol/errors.ts';
import { UNSET } from '../../protocol/types/cql-type.ts';
import { natives } from '../../protocol/types/natives.ts';
import type { PlanContext } from '../execution/plan.ts';
import { Fit } from '../functions/argument.ts';
import { fullName } from '../functions/function.ts';
import { writtenName } from '../functions/names.ts';
import { argumentReceiver } from '../functions/resolve.ts';
import { resolveType } from '../schema/resolve-type.ts';
import type { TermNode, TypeHint } from '../syntax/tree/terms.ts';
import { exactTypeFit, isParenthesis, resolveCall, resultFit, termFit } from './assignability.ts';
import { prepareList, prepareMap, prepareSet, prepareTuple, prepareUser } from './composites.ts';
import { prepareConstant } from './constants.ts';
import { prepareMarker } from './markers.ts';
import { derivedReceiver, type Receiver } from './receiver.ts';
import { asCall, hintText, termText, type CallLike } from './term-text.ts';
import { NULL_TERM, type Term } from './term.ts';

export function prepareTerm(node: TermNode, receiver: Receiver, context: PlanContext): Term {
  const prepare = prepareTerm;
  switch (node.kind) {
    case 'constant':
      return prepareConstant(node, receiver);
    case 'null':
      if (receiver.type === natives.counter) throw invalid('Invalid null value for counter increment/decrement');
      return NULL_TERM;
    case 'marker':
      return prepareMarker(node, receiver, context);
    case 'list':
      return prepareList({ node, receiver, context, prepare });
    case 'set':
      return prepareSet({ node, receiver, context, prepare });
    case 'map':
      return prepareMap({ node, receiver, context, prepare });
    case 'tuple':
      if (isParenthesis(node, receiver.type)) return prepare(node.elements[0], receiver, context);
      return prepareTuple({ node, receiver, context, prepare });
    case 'user':
      return prepareUser({ node, receiver, context, prepare });
    case 'hint':
      return prepareHinted(node, receiver, context);
    default:
      return prepareCall(node, receiver, context);
  }
}

/** A hint only decides what fits: the operand is still read as the receiver's type. */
function prepareHinted(node: TypeHint, receiver: Receiver, context: PlanContext): Term {
  const type = resolveType(node.type, context.schema, receiver.keyspace);
  const written = hintText(node.type, receiver.keyspace);
  if (termFit(node.operand, derivedReceiver(receiver, receiver.name, type), context) === Fit.None) {
    throw invalid(`Cannot cast value ${termText(node.operand)} to type ${written}`);
  }
  if (exactTypeFit(type, receiver.type) === Fit.None) {
    const value = `(${written})${termText(node.operand)}`;
    throw invalid(`Cannot assign value ${value} to ${receiver.name} of type ${receiver.type.cql}`);
  }
  return prepareTerm(node.operand, receiver, context);
}

function prepareCall(node: CallLike, receiver: Receiver, context: PlanContext): Term {
  const { name, arguments: operands } = asCall(node);
  const callee = resolveCall(node, receiver, receiver.type, context);
  if (!callee) throw invalid(`Unknown function ${writtenName(name)} called`);
  if (callee.kind === 'aggregate') throw invalid('Aggregation function are not supported in the where clause');
  if (resultFit(callee, receiver.type) === Fit.None) {
    const result = `result of function ${fullName(callee)} (type ${callee.returns.cql})`;
    throw invalid(`Type error: cannot assign ${result} to ${receiver.name} (type ${receiver.type.cql})`);
  }
  context.called?.add(callee);
  const terms = operands.map((operand, at) => prepareTerm(operand, argumentReceiver(receiver, callee, at), context));
  return {
    constant: undefined,
    bind(execution) {
      const values = terms.map((term) => {
        const value = term.bind(execution);
        if (value === UNSET) throw invalid(`Invalid unset value for argument in call to function ${callee.name}`);
        return value;
      });
      const result = callee.call(values, execution);
      if (result?.length && callee.returns.cql === 'timeuuid' && result[6] >> 4 !== 1) {
        throw invalid(`The time given to ${callee.name} is outside the range of a timeuuid`);
      }
      return result;
    },
  };
}
