// An entry as rows of the screen: prompts, colours, escapes, wrapping, and where the cursor falls.
import type { Paint } from '../output/colours.ts';
import { printableLine } from '../output/escapes.ts';
import { colourSpans } from '../output/highlight.ts';
import { alignRight, widthOf } from '../output/width.ts';
import { wrapCells } from '../output/cells.ts';

export interface Position {
  readonly x: number;
  readonly y: number;
}

const MAX_COLOURED_CHARACTERS = 50_000;

export const shown = (text: string): string => printableLine(text.replaceAll('\t', '    '));

/** Each line of the entry behind its prompt. Only CQL is coloured, and only while each key can afford it. */
export function entryLines(prompt: string, text: string, paint: Paint, isCql: boolean): string[] {
  const continuation = paint('dim', alignRight('... ', widthOf(prompt)));
  const lines = [paint('bold', prompt)];
  for (const { start, end, colour } of isCql && text.length <= MAX_COLOURED_CHARACTERS
    ? colourSpans(text)
    : [{ start: 0, end: text.length, colour: undefined }]) {
    for (const [at, part] of text.slice(start, end).split('\n').entries()) {
      if (at > 0) lines.push(continuation);
      lines[lines.length - 1] += colour ? paint(colour, shown(part)) : shown(part);
    }
  }
  return lines;
}

/** At most `height` rows, around the cursor. `before` is the text up to it. */
export function visibleRows(
  lines: readonly string[],
  promptWidth: number,
  before: string,
  { width, height }: { width: number; height: number },
): { rows: string[]; cursor: Position } {
  const typed = before.split('\n');
  const line = typed.length - 1;
  const wrap = (some: readonly string[]): string[] => some.flatMap((text) => [...wrapCells(text, width)]);
  // The dot stands for the cursor, which needs a cell too.
  const upToCursor = wrap([`${'.'.repeat(Math.max(promptWidth, line > 0 ? 4 : 0))}${shown(typed[line])}.`]);
  const above = wrap(lines.slice(Math.max(line - height, 0), line));
  const own = wrap([lines[line]]);
  if (own.length < upToCursor.length) own.push('');
  const rows = [...above, ...own, ...wrap(lines.slice(line + 1, line + 1 + height))];
  const y = above.length + upToCursor.length - 1;
  const top = Math.max(Math.min(y - Math.floor(height / 2), rows.length - height), 0);
  return { rows: rows.slice(top, top + height), cursor: { x: widthOf(upToCursor.at(-1) ?? '') - 1, y: y - top } };
}
