// Cutting coloured text by terminal cells.
import { widthOf } from './width.ts';

const RESET = '\x1b[0m';
// eslint-disable-next-line no-control-regex
const COLOUR_CODE = /(\x1b\[[\d;]*m)/;
const graphemes = new Intl.Segmenter();

function* charactersOf(text: string): Generator<string> {
  if (/^[ -~]*$/.test(text)) return yield* text;
  // The segmenter takes time in proportion to the whole text, for each character.
  for (const piece of text.match(/.{1,200}[\p{M}\u200d]*/gsu) ?? []) {
    for (const { segment } of graphemes.segment(piece)) yield segment;
  }
}

/** Pieces of `width` cells, or one less where a wide character would be split. Each has its own colour codes. */
export function* wrapCells(text: string, width: number, firstWidth = width): Generator<string> {
  let [piece, room, colour] = ['', firstWidth, ''];
  for (const [at, part] of text.split(COLOUR_CODE).entries()) {
    if (at % 2 === 1) {
      colour = part === RESET ? '' : part;
      piece += part;
      continue;
    }
    for (const character of charactersOf(part)) {
      const cells = widthOf(character);
      if (cells > room) {
        yield piece + (colour && RESET);
        [piece, room] = [colour, width];
      }
      piece += character;
      room -= cells;
    }
  }
  yield piece;
}

/** For text without colours. Only a word longer than the width is split. */
export function wrapWords(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= width) lines[lines.length - 1] += ` ${word}`;
    else for (const piece of wrapCells(word, width)) lines.push(piece);
  }
  return lines;
}

/** The `width` cells that follow the first `skipped`. */
export function sliceCells(text: string, skipped: number, width: number): string {
  const [first, second = ''] = wrapCells(text, width, skipped || width);
  return skipped === 0 ? first : second;
}

export function clip(text: string, width: number): string {
  const [, overflow] = wrapCells(text, width);
  return overflow === undefined ? text : `${sliceCells(text, 0, Math.max(width - 1, 1))}…`;
}
