// Functions between a value and another form of it: its bytes, its JSON, its token.
import { invalid } from '../../../protocol/errors.ts';
import { MalformedValueError, type CqlType, type NativeType, type Value } from '../../../protocol/types/cql-type.ts';
import { valueFromJson } from '../../../protocol/types/json/from-json.ts';
import { JsonSyntaxError, parseJson } from '../../../protocol/types/json/parse-json.ts';
import { natives } from '../../../protocol/types/natives.ts';
import { textValue } from '../../../protocol/types/values.ts';
import { packPartitionKey } from '../../keys/partition-key.ts';
import { executionFailure, fullName, functionFailure, inferredType, type ScalarFunction } from '../function.ts';
import { ANY, oneOf } from '../generic.ts';
import { generic, isPresent, nullable, overloaded, scalar, withOldName, type NativeEntry } from './native.ts';

function fromBlob(name: string, typeName: string, type: NativeType): ScalarFunction {
  const callee = scalar(name, [natives.blob], inferredType(type), ([value]) => {
    try {
      type.validate(value);
      return value;
    } catch (error) {
      if (!(error instanceof MalformedValueError)) throw error;
      const fault = `value ${natives.blob.toText(value)} is not a valid binary representation for type ${typeName}`;
      throw invalid(`In call to function ${fullName(callee)}, ${fault}`);
    }
  });
  return callee;
}

function blobConversions([typeName, type]: [string, NativeType]): NativeEntry[] {
  return [
    overloaded(withOldName(`${typeName}_as_blob`), (name) => [
      nullable(name, [inferredType(type)], natives.blob, ([value]) => value),
    ]),
    overloaded(withOldName(`blob_as_${typeName}`), (name) => [fromBlob(name, typeName, type)]),
  ];
}

/** `""` gives an empty value even of a type that has none, such as tinyint. */
function checkResult(name: string, returns: CqlType, result: Buffer): void {
  try {
    returns.validate(result);
  } catch (error) {
    if (!(error instanceof MalformedValueError)) throw error;
    throw invalid(`The result of ${name}() is no valid ${returns.cql}: ${error.message}`);
  }
}

function jsonOf(type: CqlType, value: Value): string {
  // These are empty only where an int or a bigint stands for them, or where JSON gave "".
  if (value?.length === 0 && (type === natives.date || type === natives.duration)) return '""';
  if (value?.length === 0 && type === natives.time) return '"null"';
  return isPresent(type, value) ? type.toJson(value) : 'null';
}

function fromJson(name: string, returns: CqlType | undefined): ScalarFunction {
  if (!returns) throw invalid(`${name}() cannot be used in the selection clause of a SELECT statement`);
  const callee = scalar(name, [natives.text], returns, ([value]) => {
    if (returns === natives.counter) throw invalid(`${name}() cannot give the amount by which a counter changes`);
    const text = value.toString();
    try {
      const result = valueFromJson(returns, parseJson(text));
      if (result) checkResult(name, returns, result);
      return result;
    } catch (error) {
      if (error instanceof JsonSyntaxError)
        throw executionFailure(callee, `Could not decode JSON string '${text}': ${error.message}`);
      if (!(error instanceof MalformedValueError)) throw error;
      throw functionFailure(callee, `org.apache.cassandra.serializers.MarshalException: ${error.message}`);
    }
  });
  return callee;
}

const token: NativeEntry = {
  names: ['token'],
  isGeneric: true,
  candidates(name, _, { schema, keyspace, table }) {
    const key = schema.findTable(keyspace, table)?.partitionKey;
    if (!key) throw invalid(`No receiver table has been specified for function system.${name}`);
    const { partitioner } = schema;
    const parameters = key.map((column) => column.type);
    const callee = nullable(name, parameters, partitioner.tokenType, (values) =>
      values.every((value) => value !== null) ? partitioner.tokenOf(packPartitionKey(values)) : null,
    );
    return [{ ...callee, descending: key.map((column) => column.descending) }];
  },
};

export const ENCODINGS: readonly NativeEntry[] = [
  ...Object.entries({ ...natives, varchar: natives.text })
    .filter(([, type]) => type !== natives.blob)
    .flatMap(blobConversions),
  generic(withOldName('to_json'), [ANY], (name, [type]) =>
    nullable(name, [type], natives.text, ([value]) => textValue(jsonOf(type, value))),
  ),
  generic(withOldName('from_json'), [oneOf([natives.text])], (name, _, { expected }) => fromJson(name, expected)),
  token,
];
