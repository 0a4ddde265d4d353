import type { Step } from '../conformance/script.ts';
import { isDefinition, isRead } from './compare.ts';

/**
 * Removes the steps before `last` that it does not need in order to fail, in ever smaller runs. Gives undefined if it
 * does not fail again at all.
 */
export async function shrink(
  before: readonly Step[],
  last: Step,
  fails: (steps: Step[]) => Promise<boolean>,
): Promise<Step[] | undefined> {
  // Each try costs several schema changes on Cassandra, so the likeliest cuts come first.
  const guesses = [before.filter(isDefinition), before.filter((step) => !isRead(step) || step.sleep), before];
  let kept: readonly Step[] | undefined;
  for (const guess of guesses) if (!kept && (await fails([...guess, last]))) kept = guess;
  if (!kept) return undefined;
  for (let size = kept.length; size > 1;) {
    size = Math.ceil(size / 2);
    for (let end = kept.length; end > 0; end -= size) {
      const fewer: Step[] = [...kept.slice(0, Math.max(0, end - size)), ...kept.slice(end)];
      if (await fails([...fewer, last])) kept = fewer;
    }
  }
  return [...kept, last];
}
