// Every class that a function may use. Nothing here runs until the first function is compiled.
import { isPrimitive, isVariable, named, substitute, type JavaType } from '../java-type.ts';
import type { Implementation, JavaClass, JavaClasses } from '../runtime/java-class.ts';
import type { Machine } from '../runtime/machine.ts';
import { instance, raise, type Reference } from '../runtime/values.ts';
import { Tokens } from '../syntax/tokens.ts';
import { bigNumberClasses } from './big-numbers.ts';
import { boxClasses } from './boxes.ts';
import { collectionClasses } from './collections.ts';
import { exceptionClasses } from './exceptions.ts';
import { fieldClasses } from './fields.ts';
import { mapClasses } from './maps.ts';
import { mathClasses } from './math.ts';
import { nativeValueClasses } from './native-values.ts';
import { builderClasses } from './string-builders.ts';
import { stringClasses } from './strings.ts';

export interface Member {
  readonly owner: string;
  /** `new` for a constructor. */
  readonly name: string;
  readonly isStatic: boolean;
  readonly returns: JavaType;
  /** Undefined for a field. */
  readonly parameters: readonly JavaType[] | undefined;
  /** Whether the last parameter, an array, may be given as its elements. */
  readonly isVariadic: boolean;
  readonly implementation: Implementation;
}

/** Object's and Comparable's methods get the object itself rather than its `value`. */
const rootClasses = (): JavaClasses => ({
  Object: {
    package: 'java.lang',
    members: () => ({
      'String toString()': (self: Reference, machine: Machine) => machine.text(self),
      'int hashCode()': (self: Reference, machine: Machine) => machine.hash(self),
      'boolean equals(Object)': (self: Reference, other: Reference, machine: Machine) => machine.equals(self, other),
    }),
  },
  Comparable: {
    package: 'java.lang',
    variables: 'T',
    members: () => ({
      'int compareTo(T)': (self: Reference, other: Reference, machine: Machine) => machine.compare(self, other),
    }),
  },
  Class: { package: 'java.lang', variables: 'T' },
  Objects: {
    package: 'java.util',
    members: () => ({
      'static boolean equals(Object, Object)': (a: Reference, b: Reference, machine: Machine) => machine.equals(a, b),
      'static boolean isNull(Object)': (value: Reference) => value === null,
      'static boolean nonNull(Object)': (value: Reference) => value !== null,
      'static int hashCode(Object)': (value: Reference, machine: Machine) => machine.hash(value),
      'static String toString(Object)': (value: Reference, machine: Machine) => machine.text(value),
      'static int hash(Object...)': (values: Reference[], machine: Machine) => machine.hash(instance('List', values)),
      'static T requireNonNullElse(T, T)': (value: Reference, other: Reference) =>
        value ?? other ?? raise('NullPointerException', 'defaultObj'),
      'static T requireNonNull(T)': (value: Reference) => value ?? raise('NullPointerException'),
    }),
  },
});

/** Those that Cassandra imports for a function, besides all of java.lang and java.util. */
const IMPORTED = ['ByteBuffer', 'TupleValue', 'UDTValue', 'UDFContext'];

export class Library {
  readonly classes: ReadonlyMap<string, JavaClass>;
  private readonly parsed = new Map<string, readonly Member[]>();

  constructor() {
    const groups = [
      rootClasses,
      bigNumberClasses,
      boxClasses,
      collectionClasses,
      exceptionClasses,
      fieldClasses,
      mapClasses,
      mathClasses,
      nativeValueClasses,
      stringClasses,
      builderClasses,
    ];
    this.classes = new Map(groups.flatMap((group) => Object.entries(group())));
  }

  /** The simple name of the class that a name in a function means. */
  findClass(written: string): string | undefined {
    const name = written.slice(written.lastIndexOf('.') + 1);
    const found = this.classes.get(name);
    if (!found) return undefined;
    const isVisible = [written, `java.lang.${written}`, `java.util.${written}`].includes(`${found.package}.${name}`);
    return isVisible || IMPORTED.includes(written) ? name : undefined;
  }

  /** The values of a class's type variables. A raw type has none. */
  variablesOf({ name, arguments: typeArguments }: JavaType): Map<string, JavaType> {
    const variables = this.classes.get(name)?.variables ?? '';
    return new Map(typeArguments.map((argument, at) => [variables[at], argument]));
  }

  /** The type itself, and then each that it extends, with their type arguments filled in. */
  ancestors(type: JavaType): JavaType[] {
    const variables = this.variablesOf(type);
    const parents = this.classes.get(type.name)?.parents ?? [];
    const inherited = parents.flatMap((parent) => this.ancestors(substitute(new Tokens(parent).type(), variables)));
    return [
      type,
      ...inherited.filter(({ name }) => name !== 'Object'),
      ...(type.name === 'Object' ? [] : [named('Object')]),
    ];
  }

  /** Between references. Type arguments may narrow, which Java allows only where a wildcard says so. */
  isSubtype(type: JavaType, wanted: JavaType): boolean {
    if (isPrimitive(type) || isPrimitive(wanted) || type.name === 'void') return type.name === wanted.name;
    if (type.name === 'null' || isVariable(wanted)) return true;
    const match = this.ancestors(type).find(({ name }) => name === wanted.name);
    return (
      match?.arguments.every(
        (argument, at) => !wanted.arguments[at] || this.isSubtype(argument, wanted.arguments[at]),
      ) ?? false
    );
  }

  /** Those that the class itself declares. */
  membersOf(owner: string): readonly Member[] {
    let members = this.parsed.get(owner);
    if (!members) {
      const declared = Object.entries(this.classes.get(owner)?.members?.() ?? {});
      members = declared.map(([signature, implementation]) => parseMember(owner, signature, implementation));
      this.parsed.set(owner, members);
    }
    return members;
  }
}

function parseMember(owner: string, signature: string, implementation: Implementation): Member {
  const tokens = new Tokens(signature);
  const isStatic = tokens.accept('static') || tokens.peek().text === 'new';
  const returns = tokens.peek().text === 'new' ? named(owner) : tokens.type();
  const name = tokens.next().text;
  const parameter = (): JavaType => {
    const type = tokens.type();
    return tokens.accept('...') ? named('[]', type) : type;
  };
  const parameters = tokens.accept('(') ? tokens.list(')', parameter) : undefined;
  return { owner, name, isStatic, returns, parameters, isVariadic: signature.includes('...'), implementation };
}
