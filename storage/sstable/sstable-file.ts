import type { OpenFiles } from '../disk/open-files.ts';
import { DamageError, isMissingFile, storageError } from '../errors.ts';
import type { Entry } from '../model/entries.ts';
import { CHECKSUM_BYTES, compressionIn, HEADER_BYTES, isSound, Room, type Extent } from './blocks.ts';
import { Compression } from './compression.ts';
import { parseFooter, parseTail, TAIL_BYTES, type Footer } from './footer.ts';
import type { ReadMemory } from './read-memory.ts';
import type { Unpacker } from './unpacker.ts';

/** Reads and checks the blocks of one SSTable. Whatever goes wrong, the error names the file. */
export class SSTableFile {
  private parsedFooter: Footer | undefined;
  private dictionary: Room | undefined;

  constructor(
    private readonly files: OpenFiles,
    readonly memory: ReadMemory,
    readonly name: string,
  ) {}

  get path(): string {
    return this.files.disk.pathOf(this.name);
  }

  get footer(): Footer {
    return (this.parsedFooter ??= this.readFooter());
  }

  size(): number {
    try {
      return this.files.get(this.name).size();
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** The content of an uncompressed block, in memory of its own. */
  readWhole({ offset, length }: Extent): Buffer {
    return this.readBlock(new Room(length), length, offset).buffer.subarray(HEADER_BYTES, length - CHECKSUM_BYTES);
  }

  /** A block as it is stored, in memory that is valid until the next call. */
  readStored(offset: number, length: number): Room {
    const stored = this.readBlock(this.memory.borrow(length), length, offset);
    if (compressionIn(stored.view) === Compression.Lz4WithDictionary) this.dictionary ??= this.readDictionary();
    return stored;
  }

  /** Begins to put its content at `block.start`. */
  unpack(stored: Room, block: Entry): Unpacker {
    return this.memory.unpacker.begin(stored, this.dictionary, block, block.start);
  }

  private readFooter(): Footer {
    const size = this.size();
    const tail = Buffer.alloc(TAIL_BYTES);
    if (size >= TAIL_BYTES) this.read(tail, TAIL_BYTES, size - TAIL_BYTES);
    const extent = parseTail(tail, size);
    if (!extent) throw new DamageError(this.path, 'it does not end as an SSTable does');
    return parseFooter(this.readWhole(extent));
  }

  private readDictionary(): Room | undefined {
    const { dictionary } = this.footer;
    return dictionary && Room.holding(this.readWhole(dictionary));
  }

  private readBlock(room: Room, length: number, offset: number): Room {
    this.read(room.buffer, length, offset);
    if (isSound(room, length, offset)) return room;
    throw new DamageError(this.path, `the block at byte ${offset} fails its checksum`);
  }

  private read(target: Buffer, length: number, offset: number): void {
    let count: number;
    try {
      count = this.files.get(this.name).read(target, length, offset);
    } catch (error) {
      throw this.explain(error);
    }
    if (count < length) throw new DamageError(this.path, `it ends inside the block at byte ${offset}`);
  }

  private explain(error: unknown): Error {
    return isMissingFile(error)
      ? new DamageError(this.path, 'it is missing')
      : storageError(`read ${this.path}`, error);
  }
}
