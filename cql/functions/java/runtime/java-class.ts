import type { RunningClass } from './machine.ts';

/**
 * Gets the object's `value` (unless it is static), its arguments, and last the machine. An argument declared as Object,
 * as `Nullable<X>` or as a type variable arrives as it is and may be null. Any other arrives as its `value`, and a null
 * is refused before the call. Results are wrapped by the same rule.
 */
export type Implementation = (...args: never[]) => unknown;

/** By signature: `int length()`, `static T max(Collection<T>)`, `new(String)`, `static int MAX_VALUE`. */
export type Members = Record<string, Implementation>;

export interface JavaClass extends RunningClass {
  /** One letter for each type variable. */
  readonly variables?: string;
  /** The class of an object that the library makes for this interface. */
  readonly defaultClass?: string;
  /** Called when a function first uses the class. */
  members?(): Members;
}

export type JavaClasses = Record<string, JavaClass>;
