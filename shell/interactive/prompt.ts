// Reading one entry: the editor, with history, search and completion around it.
import { complete } from '../completion/complete.ts';
import type { Paint } from '../output/colours.ts';
import { printableLine } from '../output/escapes.ts';
import { asText } from '../output/layout.ts';
import { widthOf } from '../output/width.ts';
import type { Server } from '../connection/server.ts';
import { Editor } from './editor.ts';
import { entryLines, visibleRows } from './entry-layout.ts';
import type { History } from './history.ts';
import type { Key, Keys } from './keys.ts';
import type { Screen } from './screen.tsx';
import { MENU_ROWS, type Frame } from './frame.ts';

export interface Terminal {
  readonly screen: Screen;
  readonly keys: Keys;
  readonly paint: Paint;
  status(): Pick<Frame, 'status' | 'alert'>;
}

export interface Question {
  readonly prompt: string;
  readonly isSecret?: boolean;
  /** Present when the entry is CQL. */
  readonly cql?: { readonly history: History; readonly server: Server; isWhole(text: string): boolean };
}

export const CANCELLED = Symbol('cancelled');

/** Undefined at the end of input. */
type Entry = string | typeof CANCELLED | undefined;

interface Choosing {
  readonly start: number;
  readonly choices: readonly string[];
  selected: number;
}

export class Prompt {
  private readonly editor = new Editor();
  /** What was typed before going back in the history, and how far back that is. */
  private draft = '';
  private stepsBack = 0;
  private search: { text: string; index: number; isFound: boolean } | undefined;
  private menu: Choosing | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly question: Question,
  ) {}

  async read(): Promise<Entry> {
    const { screen, keys } = this.terminal;
    const { editor } = this;
    screen.show(() => this.frame());
    for (; ; screen.refresh()) {
      const key = await keys.next();
      if (this.searchTakes(key) || this.menuTakes(key)) continue;
      if (key.name === 'closed' || (key.name === 'ctrl-d' && editor.text === '')) return this.finish(undefined);
      if (key.name === 'ctrl-c') return this.finish(CANCELLED);
      if (key.name === 'return' && (this.question.cql?.isWhole(editor.text) ?? true)) return this.finish(editor.text);
      await this.press(key);
    }
  }

  private async press(key: Key): Promise<void> {
    const { editor, terminal } = this;
    switch (key.name) {
      case 'return':
      case 'meta-return':
        return editor.insert('\n');
      case 'up':
      case 'ctrl-p':
        return void (editor.moveToLine(-1) || this.recall(1));
      case 'down':
      case 'ctrl-n':
        return void (editor.moveToLine(1) || this.recall(-1));
      case 'ctrl-r':
        return this.startSearch();
      case 'tab':
        return this.complete();
      case 'ctrl-l':
        return terminal.screen.clear();
      case 'ctrl-z':
        return terminal.screen.suspend();
      default:
        editor.press(key);
    }
  }

  private finish(entry: Entry): Entry {
    const { screen } = this.terminal;
    screen.print(asText(this.lines(this.editor.text.trimEnd())).replace(/\n$/, entry === CANCELLED ? '^C\n' : '\n'));
    return entry;
  }

  private recall(steps: number): void {
    const entries = this.question.cql?.history.entries ?? [];
    const target = this.stepsBack + steps;
    if (target < 0 || target > entries.length) return;
    if (this.stepsBack === 0) this.draft = this.editor.text;
    this.stepsBack = target;
    this.editor.set(target === 0 ? this.draft : entries[entries.length - target]);
  }

  private startSearch(): void {
    if (this.stepsBack === 0) this.draft = this.editor.text;
    this.search = this.question.cql && { text: '', index: Infinity, isFound: true };
  }

  /** Any key that is not the search's own ends it, with the entry that it found. */
  private searchTakes({ name, text }: Key): boolean {
    const { search, editor } = this;
    const history = this.question.cql?.history;
    if (!search || !history) return false;
    if (!['text', 'paste', 'backspace', 'ctrl-r'].includes(name)) {
      this.search = undefined;
      if (name === 'ctrl-g') editor.set(this.draft);
      return name === 'ctrl-g' || name === 'escape';
    }
    search.text = name === 'backspace' ? [...search.text].slice(0, -1).join('') : search.text + text;
    const index = history.search(
      search.text,
      name === 'backspace' ? Infinity : search.index + Number(name !== 'ctrl-r'),
    );
    search.isFound = index >= 0;
    if (!search.isFound) return true;
    search.index = index;
    this.stepsBack = history.entries.length - index;
    editor.set(history.entries[index]);
    return true;
  }

  private async complete(): Promise<void> {
    const { editor } = this;
    const { cql } = this.question;
    // A tab that indents, as in a script pasted without brackets, is a tab.
    if (!cql || /\n[ \t]*$/.test(editor.text.slice(0, editor.cursor))) return editor.insert('\t');
    const { start, choices, common } = await complete(editor.text, editor.cursor, cql.server);
    if (common !== undefined) editor.replace(start, editor.cursor, common);
    if (choices.length > 1) this.menu = { start, choices, selected: -1 };
  }

  private menuTakes({ name }: Key): boolean {
    const { menu, editor } = this;
    if (!menu) return false;
    if (name !== 'tab' && name !== 'shift-tab') {
      this.menu = undefined;
      return name === 'escape' || (name === 'return' && menu.selected >= 0);
    }
    const count = menu.choices.length;
    menu.selected = name === 'tab' ? (menu.selected + 1) % count : (Math.max(menu.selected, 0) + count - 1) % count;
    editor.replace(menu.start, editor.cursor, menu.choices[menu.selected]);
    return true;
  }

  private lines(text: string): string[] {
    const { prompt, isSecret, cql } = this.question;
    return entryLines(prompt, isSecret ? '' : text, this.terminal.paint, cql !== undefined);
  }

  private frame(): Frame {
    const { search, editor, terminal } = this;
    const { width, height } = terminal.screen;
    const hasMenu = this.menu !== undefined && height > MENU_ROWS + 1;
    const before = this.question.isSecret ? '' : editor.text.slice(0, editor.cursor);
    const room = { width, height: height - 1 - (hasMenu ? MENU_ROWS : 0) };
    const entry = visibleRows(this.lines(editor.text), widthOf(this.question.prompt), before, room);
    if (search) {
      const alert = `${search.isFound ? 'search' : 'nothing (more) for'}: ${printableLine(search.text)}_`;
      return { ...entry, alert, status: [' Ctrl-R older', 'Enter runs', 'Esc edits'] };
    }
    const menu = hasMenu ? this.menu : undefined;
    return { ...entry, ...terminal.status(), menu: menu && { ...menu, choices: menu.choices.map(printableLine) } };
  }
}
