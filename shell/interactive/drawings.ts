// What the interactive shell draws where a script gets cqlsh's plain text.
import type { Paint } from '../output/colours.ts';
import { printableLine } from '../output/escapes.ts';
import { highlight } from '../output/highlight.ts';
import { asText } from '../output/layout.ts';
import { widest, widthOf } from '../output/width.ts';
import type { Trace } from '../connection/traces.ts';
import { sliceCells, wrapWords } from '../output/cells.ts';
import { shown } from './entry-layout.ts';

export function millisText(millis: number): string {
  return millis >= 1000 ? `${(millis / 1000).toFixed(2)} s` : `${millis.toFixed(millis < 100 ? 1 : 0)} ms`;
}

/** The line that a message of the form `line 2:14 ...` points to, and a caret under the place. */
export function caret(statement: string, message: string, width: number, paint: Paint): string {
  const [, line, column] = /^line (\d+):(\d+)/.exec(message) ?? [];
  const text = statement.split('\n')[Number(line) - 1] as string | undefined;
  if (text === undefined) return '';
  const cells = widthOf(shown(text.slice(0, Number(column))));
  const skipped = cells < width - 10 ? 0 : cells - Math.floor(width / 2);
  const excerpt = sliceCells(highlight(shown(text), paint), skipped, width - 2);
  return asText([`${skipped > 0 ? ' …' : '  '}${excerpt}`, `  ${' '.repeat(cells - skipped)}${paint('red', '^')}`]);
}

/** A bar for each step, from the step before it on the same node. */
export function timeline(trace: Trace, width: number, paint: Paint): string {
  const { id, coordinator, startMicros, durationMicros, events } = trace;
  // Each node counts from when the request reached it.
  const origins = new Map([[coordinator, 0]]);
  const reached = new Map<string, number>();
  const end = { activity: 'Request complete', source: coordinator, atMicros: 0, elapsedMicros: durationMicros };
  const steps = [...events, end].map(({ activity, source, atMicros, elapsedMicros }) => {
    const origin = origins.get(source) ?? Math.max(atMicros - startMicros - elapsedMicros, 0);
    const step = { activity, source, from: reached.get(source) ?? origin, to: origin + elapsedMicros };
    origins.set(source, origin);
    reached.set(source, Math.max(step.from, step.to));
    return step;
  });
  const total = steps.reduce((latest, { to }) => Math.max(latest, to), 1);
  const barCells = Math.min(Math.floor(width / 4), 50);
  const cellOf = (micros: number): number => Math.min(Math.floor((micros / total) * barCells), barCells - 1);
  const timeOf = (micros: number): string => `${(micros / 1000).toFixed(3)} ms`;
  const timeWidth = timeOf(total).length;
  const sourceWidth = origins.size > 1 ? widest([...origins.keys()]) + 1 : 0;
  const indent = timeWidth + barCells + sourceWidth + 5;

  const lines = steps.flatMap(({ activity, source, from, to }) => {
    const first = cellOf(Math.min(from, to));
    const length = cellOf(to) - first + 1;
    const bar = paint('dim', '·'.repeat(first)) + paint(source === coordinator ? 'green' : 'cyan', '█'.repeat(length));
    const opening = ` ${timeOf(to).padStart(timeWidth)}  ${bar}${paint('dim', '·'.repeat(barCells - first - length))}  `;
    const pieces = wrapWords(printableLine(activity), Math.max(width - indent, 10));
    pieces[pieces.length - 1] = pieces[pieces.length - 1].replace(/\[[^[]*\]$/, (thread) => paint('dim', thread));
    return pieces.map(
      (piece, at) =>
        (at === 0 ? opening + (sourceWidth ? source.padEnd(sourceWidth) : '') : ' '.repeat(indent)) + piece,
    );
  });
  return asText(['', `${paint('magenta', 'Tracing session: ')}${id}`, '', ...lines, '']);
}
