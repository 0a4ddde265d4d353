// Scores the rows of an ANN answer by the tester's own arithmetic, to tell an approximate answer from a wrong one.
const dot = (a: number[], b: number[]) => a.reduce((sum, element, at) => sum + element * b[at], 0);

function scores(answer: string, target: number[], byCosine: boolean): number[] {
  return [...answer.matchAll(/\| 0x(\w+)$/gm)].map(([, hex]) => {
    const vector = target.map((_, at) => Buffer.from(hex, 'hex').readFloatBE(4 * at));
    const gap = vector.map((element, at) => element - target[at]);
    return byCosine ? dot(vector, target) / Math.sqrt(dot(vector, vector)) : -dot(gap, gap);
  });
}

/** Whether `exact` has as many rows as `approximate`, best first, each as near as the other's at least, and some nearer. */
export function isNearer(exact: string, approximate: string, target: number[], byCosine: boolean): boolean {
  const [ours, theirs] = [exact, approximate].map((answer) => scores(answer, target, byCosine));
  return (
    ours.length === theirs.length &&
    ours.every((score, at) => score >= theirs[at] && (at === 0 || score < ours[at - 1])) &&
    ours.some((score, at) => score > theirs[at])
  );
}
