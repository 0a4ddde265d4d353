// npm run differential: runs random scripts on tscql and on Cassandra, and shrinks each difference to a short script.
import { randomInt } from 'node:crypto';
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { startServer } from '../../server/library/index.ts';
import { showDifference } from '../conformance/fixtures.ts';
import { formatStep, type Step } from '../conformance/script.ts';
import { compare, isDefinition, type Mismatch } from './compare.ts';
import { FEATURES, generateScript } from './generate/script.ts';
import { shrink } from './shrink.ts';

const SCRIPT_LENGTH = 500;

const options = yargs(hideBin(process.argv))
  .usage('npm run differential -- --host H --port P [--seed N]')
  .epilogue("A shrunk script is in the format of fixtures/cql. After it, - is Cassandra's answer and + is tscql's.")
  .option('host', { type: 'string', demandOption: true, describe: 'The Cassandra to compare with' })
  .option('port', { type: 'number', default: 9042 })
  .option('seed', { type: 'number', describe: 'Of the first script; each next one adds 1. Default: a random one' })
  .option('statements', { type: 'number', default: 10_000, describe: 'Start no further script after this many' })
  .option('jobs', { type: 'number', default: 4, describe: 'How many scripts run at once' })
  .option('without', { type: 'array', choices: FEATURES, default: [], describe: 'Features to leave out' })
  .option('shrink', { type: 'boolean', default: true, describe: '--no-shrink lists every difference as it comes' })
  .option('known', { type: 'boolean', describe: 'Also list the differences that are counted apart' })
  .option('progress', { type: 'boolean', describe: 'Print a line on stderr after each script' })
  .strict()
  .version(false)
  .parseSync();

// So small that flushes and compactions take part in every script.
await using server = await startServer({ set: { memtable_heap_space: '8KiB' }, logLevel: 'error' });
const run = (seed: number, steps: readonly Step[]) => compare(options, server, `differential ${seed}`, steps);

function show(seed: number, steps: readonly Step[], { expected, actual, exception }: Mismatch, note = '') {
  const question = [`-- seed ${seed}${note}${exception ? `: ${exception}` : ''}`, ...steps.map(formatStep)].join('\n');
  console.log(`${showDifference({ question, recorded: expected, answered: actual })}\n`);
}

function showUnshrunk(seed: number, steps: readonly Step[], found: Mismatch, note = '') {
  show(seed, [...steps.slice(0, steps.indexOf(found.step)).filter(isDefinition), found.step], found, note);
}

async function showShrunk(seed: number, steps: readonly Step[], found: Mismatch) {
  let latest = found;
  const fails = async (fewer: Step[]) => {
    const again = (await run(seed, fewer)).mismatches.find(({ step }) => step === found.step);
    latest = again ?? latest;
    return again !== undefined;
  };
  const shrunk = await shrink(steps.slice(0, steps.indexOf(found.step)), found.step, fails);
  show(seed, shrunk ?? [found.step], latest, shrunk ? '' : ', which did not differ when run again');
}

const features = FEATURES.filter((feature) => !options.without.some((left) => left === feature));
const firstSeed = options.seed ?? randomInt(2 ** 31);
const total = { scripts: 0, statements: 0, refused: 0, differences: 0 };
const knownCounts = new Map<string, number>();
async function runScripts() {
  while (total.statements < options.statements) {
    const seed = firstSeed + total.scripts++;
    const steps = generateScript(seed, SCRIPT_LENGTH, features);
    const { statements, refused, mismatches, known, timedOut } = await run(seed, steps);
    if (timedOut) console.log(`Seed ${seed} was given up after ${statements} statements: Cassandra timed out\n`);
    total.statements += statements;
    total.refused += refused;
    if (options.progress) console.error(`Seed ${seed}: ${total.statements} statements so far`);
    for (const found of known) {
      knownCounts.set(found.reason, (knownCounts.get(found.reason) ?? 0) + 1);
      if (options.known) showUnshrunk(seed, steps, found, `, known: ${found.reason}`);
    }
    total.differences += mismatches.length;
    if (!options.shrink) for (const mismatch of mismatches) showUnshrunk(seed, steps, mismatch);
    else if (mismatches.length > 0) await showShrunk(seed, steps, mismatches[0]);
  }
}
await Promise.all(Array.from({ length: options.jobs }, runScripts));
for (const [reason, count] of knownCounts) console.log(`${count} known: ${reason}`);
console.log(
  `Seeds ${firstSeed} to ${firstSeed + total.scripts - 1}: ${total.statements} statements, ` +
    `${total.refused} of them refused by Cassandra; ${total.differences} differences`,
);
if (total.differences > 0) process.exitCode = 1;
