import type { Token } from '../../cql/syntax/tokens.ts';
import type { Command } from '../commands/command.ts';
import { wrapWords } from '../output/cells.ts';
import type { Paint } from '../output/colours.ts';
import { highlight } from '../output/highlight.ts';
import { asText, listingLines } from '../output/layout.ts';
import type { Context } from '../session.ts';
import { REFERENCES, TYPES, type Entries } from './references.ts';
import { ALIASES, STATEMENT_TOPICS, type Topic } from './topics.ts';

const WIDTH = 79;

export function topicNames(commands: readonly Command[]): string[] {
  return [...commands.map(({ words }) => words[0]), ...STATEMENT_TOPICS.keys(), ...REFERENCES.keys()];
}

export async function showHelp(
  context: Context,
  tokens: readonly Token[],
  commands: readonly Command[],
): Promise<void> {
  const { paint } = context.remarks;
  const words = tokens.map(({ payload }) => payload.toUpperCase());
  const pageOf = (name: string): string[] | undefined => topicLines(ALIASES.get(name) ?? name, commands, paint);
  // HELP CREATE TABLE is one topic, and HELP USE TRUNCATE two.
  for (const name of pageOf(words.join('_')) ? [words.join('_')] : words) {
    const lines = pageOf(name);
    await (lines
      ? context.remarks.writeStyled(asText(['', ...lines, '']))
      : context.fail(`*** No help on ${name.toLowerCase()}`));
  }
}

function topicLines(name: string, commands: readonly Command[], paint: Paint): string[] | undefined {
  if (name === '') return overview(commands, paint);
  const command = commands.find(({ words }) => words.includes(name));
  const topic = command ? { ...command, syntax: command.syntax ?? syntaxOf(command) } : STATEMENT_TOPICS.get(name);
  if (topic) return pageLines(topic, paint);
  const reference =
    REFERENCES.get(name)?.() ?? TYPES.filter(([types]) => types.toUpperCase().split(/\W+/).includes(name));
  if (reference.length > 0)
    return typeof reference[0] === 'string' ? (reference as string[]) : entryLines(reference as Entries, paint);
  const family = [...STATEMENT_TOPICS.keys()].filter((other) => other.startsWith(`${name}_`));
  return family.length > 0 ? listingLines(family, WIDTH) : undefined;
}

function overview(commands: readonly Command[], paint: Paint): string[] {
  const section = (heading: string, names: Iterable<string>): string[] => [
    paint('bold', heading),
    ...listingLines([...names].sort(), WIDTH),
    '',
  ];
  return [
    ...section(
      'Shell commands',
      commands.map(({ words }) => words[0]),
    ),
    ...section('CQL statements', STATEMENT_TOPICS.keys()),
    ...section('Other topics', REFERENCES.keys()),
    'HELP <topic> gives its syntax and an example.',
  ];
}

const syntaxOf = ({ words, forms }: Command): string =>
  Object.keys(forms)
    .map((form) => `${words[0]} ${form}`.trim())
    .join('\n');

function pageLines({ summary, syntax, example }: Topic, paint: Paint): string[] {
  const indented = (text: string): string[] => text.split('\n').map((line) => `  ${line}`);
  const examples = indented(highlight(example, paint));
  return [
    ...wrapWords(summary, WIDTH),
    '',
    paint('bold', 'Syntax'),
    ...indented(syntax),
    '',
    paint('bold', 'Example'),
    ...examples,
  ];
}

function entryLines(entries: Entries, paint: Paint): string[] {
  const indent = Math.max(...entries.map(([term]) => term.length)) + 2;
  return entries.flatMap(([term, meaning]) =>
    wrapWords(meaning, WIDTH - indent).map(
      (line, at) => (at === 0 ? paint('bold', term.padEnd(indent)) : ' '.repeat(indent)) + line,
    ),
  );
}
