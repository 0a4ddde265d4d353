import { Writer } from '../../protocol/bytes/writer.ts';
import { Entry, writeEntry } from '../model/entries.ts';
import { mergeRows } from '../model/merge.ts';
import { RowSummary } from '../model/row-summary.ts';
import type { Row } from '../model/row.ts';
import type { Cursor } from '../read/source.ts';
import { intIndexOf, type Arena } from './arena.ts';
import { Tree, type TreeImage } from './tree.ts';

// An entry that only adds to its row is linked to the version before it. A link is that version's address, that
// version's own link, and how many more bytes may be added before the chain is folded into one entry.
const NO_LINK = -1;
const OLDER_LINK = 1;
const ALLOWANCE = 2;
const LINK_INTS = 3;

/** A sorted run of entries in an arena. */
export class MemoryRun implements Cursor {
  readonly entry = new Entry();
  hasOlder = false;
  readonly tree: Tree;
  private readonly existing = new RowSummary();

  constructor(
    private readonly arena: Arena,
    image?: TreeImage,
  ) {
    this.tree = new Tree(arena, image);
  }

  /** Moves to the entry with this key, if there is one. */
  find(key: Entry): boolean {
    return this.tree.find(key) && this.load();
  }

  seek(key: Entry): boolean {
    this.tree.find(key);
    return this.tree.stepForward(0) && this.load();
  }

  seekBefore(key: Entry): boolean {
    this.tree.find(key);
    return this.previous();
  }

  next(): boolean {
    return this.tree.stepForward(1) && this.load();
  }

  previous(): boolean {
    return this.tree.stepBack() && this.load();
  }

  collect(versions: Row[]): void {
    const { arena } = this;
    versions.push(this.entry.row());
    for (let link = this.tree.value; link !== NO_LINK; link = this.field(link, OLDER_LINK)) {
      versions.push(arena.point(new Entry(), this.field(link, 0)).row());
    }
  }

  /** Adds an entry whose key is not in the run. */
  insert(added: Entry, address: number): void {
    this.tree.find(added);
    this.tree.insert(added, address, NO_LINK);
  }

  /**
   * Adds a version of a row, and gives whether the row is new. Merging on every write would make appends to a list
   * quadratic, so versions are chained, and folded only when they outweigh the entry that they add to.
   */
  addRow(added: Entry, address: number, summary: RowSummary): boolean {
    const { tree, entry } = this;
    if (!tree.find(added)) {
      tree.insert(added, address, NO_LINK);
      return true;
    }
    this.load();
    if (!this.hasOlder && summary.supersedes(this.existing.load(entry))) {
      tree.replace(address, NO_LINK);
      return false;
    }
    const allowance = this.hasOlder ? this.field(tree.value, ALLOWANCE) : entry.end - entry.start;
    if (added.end - added.start > allowance) this.fold(added);
    else this.chain(address, allowance - (added.end - added.start));
    return false;
  }

  private chain(address: number, allowance: number): void {
    const { tree, arena } = this;
    const link = arena.allocateInts(LINK_INTS);
    arena.intsOf(link).set([tree.address, tree.value, allowance], intIndexOf(link));
    tree.replace(address, link);
  }

  private field(link: number, index: number): number {
    return this.arena.intsOf(link)[intIndexOf(link) + index];
  }

  private fold(added: Entry): void {
    const versions = [added.row()];
    this.collect(versions);
    const writer = new Writer();
    writeEntry(writer, added.key(), added.partitionLength, mergeRows(versions) ?? versions[0]);
    this.tree.replace(this.arena.append(writer.peek()), NO_LINK);
  }

  private load(): true {
    this.arena.point(this.entry, this.tree.address);
    this.hasOlder = this.tree.value !== NO_LINK;
    return true;
  }
}
