import type { Progress } from '../session.ts';
import type { Paint } from './colours.ts';

const MAX_BAR_CELLS = 40;

const grouped = (number: number): string => Math.round(number).toLocaleString('en-US');

export function progressLine({ rows, share }: Progress, elapsedMillis: number, columns: number, paint: Paint): string {
  const rate = elapsedMillis > 0 ? (rows * 1000) / elapsedMillis : 0;
  const counts = `${grouped(rows)} rows, ${grouped(rate)} rows/s`;
  const cells = Math.min(columns - counts.length - 8, MAX_BAR_CELLS);
  if (share === undefined || cells < 1) return counts.slice(0, columns - 1);
  const filled = Math.round(Math.min(share, 1) * cells);
  const bar = paint('green', '█'.repeat(filled)) + paint('dim', '░'.repeat(cells - filled));
  return `${bar} ${String(Math.floor(share * 100)).padStart(3)}%  ${counts}`;
}
