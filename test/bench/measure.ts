export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function time(task, round) {
  const start = performance.now();
  const own = await task(round);
  return own?.ms ?? performance.now() - start;
}

/** The median ratio of two tasks' times. Each ratio is of two turns in a row, so a machine's changing speed cancels out. */
export async function race(task, yardstick, { warmUp, rounds }) {
  const pairs = [];
  for (let round = -warmUp; round < rounds; round++) {
    const pair = { base: await time(yardstick, round), own: await time(task, round) };
    if (round >= 0) pairs.push(pair);
  }
  return {
    ratio: median(pairs.map(({ own, base }) => own / base)),
    times: `${ms(median(pairs.map(({ own }) => own)))} / ${ms(median(pairs.map(({ base }) => base)))}`,
  };
}

/** The heap that one result of `work` keeps. A reading is off by some 250 KB, so a small result needs many copies. */
export function retainedBytes(work, copies) {
  const used = () => (globalThis.gc(), globalThis.gc(), process.memoryUsage().heapUsed);
  const before = used();
  const kept = Array.from({ length: copies }, work);
  return (used() - before) / kept.length;
}

export function report(name, ratio, { atMost = Infinity, atLeast = 0 }, detail) {
  const isMet = ratio <= atMost && ratio >= atLeast;
  const target = atLeast ? `≥ ${atLeast}` : Number.isFinite(atMost) ? `≤ ${atMost}` : "no target";
  console.log(
    `${isMet ? "ok   " : "SHORT"} ${name.padEnd(58)} ${ratio.toFixed(2).padStart(6)}  (${target})  ${detail}`,
  );
  if (!isMet) process.exitCode = 1;
}

export const ms = (value) => `${Number(value.toPrecision(3))} ms`;
