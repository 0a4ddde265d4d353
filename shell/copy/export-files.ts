import { open, type FileHandle } from 'node:fs/promises';
import type { Row } from '../connection/server.ts';
import { fileFailure, ShellError } from '../shell-error.ts';
import type { CopyOptions } from './copy-options.ts';
import type { CsvWriter } from './csv-writer.ts';

/** By the encoding's name without its dashes. */
const ENCODINGS = new Map<string, { name: BufferEncoding; foreign?: RegExp; mark?: string }>([
  ['utf8', { name: 'utf8' }],
  ['utf8sig', { name: 'utf8', mark: '\ufeff' }],
  ['utf16', { name: 'utf16le', mark: '\ufeff' }],
  ['utf16le', { name: 'utf16le' }],
  ['latin1', { name: 'latin1', foreign: /[\u0100-\u{10ffff}]/u }],
  ['iso88591', { name: 'latin1', foreign: /[\u0100-\u{10ffff}]/u }],
  ['ascii', { name: 'ascii', foreign: /\P{ASCII}/u }],
]);

/** The file, and after each MAXOUTPUTSIZE rows another: `name.1`, `name.2`. */
export class ExportFiles {
  count = 0;
  private file: FileHandle | undefined;
  private room = 0;
  private header = '';

  constructor(
    private readonly path: string,
    private readonly options: CopyOptions,
  ) {}

  async begin(header: string): Promise<void> {
    const path = this.count === 0 ? this.path : `${this.path}.${this.count}`;
    const opening = this.encode((this.encoding().mark ?? '') + header);
    await this.close();
    this.file = await open(path, 'w').catch(fileFailure(`Can't open '${path}' for writing`, path));
    this.count++;
    this.room = this.options.maxoutputsize || Infinity;
    this.header = header;
    await this.file.writeFile(opening);
  }

  async write(rows: readonly Row[], writer: CsvWriter): Promise<void> {
    for (let at = 0; at < rows.length;) {
      // Each file has the header, or HEADER = true would take its first row for one.
      if (this.room === 0) await this.begin(this.header);
      const part = rows.slice(at, at + this.room);
      await this.file?.writeFile(this.encode(writer.rows(part)));
      at += part.length;
      this.room -= part.length;
    }
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private encoding(): NonNullable<ReturnType<typeof ENCODINGS.get>> {
    const { encoding } = this.options;
    const known = ENCODINGS.get(encoding.toLowerCase().replace(/[-_]/g, ''));
    if (known) return known;
    throw new ShellError(`COPY TO writes utf-8, utf-8-sig, utf-16, utf-16le, latin-1 or ascii, not '${encoding}'`);
  }

  private encode(text: string): Buffer {
    const { name, foreign } = this.encoding();
    const character = foreign?.exec(text)?.[0];
    if (character) throw new ShellError(`'${character}' cannot be written in ${this.options.encoding}`);
    return Buffer.from(text, name);
  }
}
