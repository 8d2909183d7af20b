import { readFileSync } from "node:fs";
import { analyze, diagnosticsOf } from "../../server/src/api";
import { positionOf, startServer } from "../support/lsp";
import { fixture } from "../support/recorded";
import { asManyPlans, asOnePlan } from "./grow";
import { race, report, retainedBytes } from "./measure";

const PLANS = ["q64", "adaptive"].map((name) => [name, fixture(`${name}.formatted.plan`)]);
const wordPass = (text) => () => void text.match(/\w+/g);
const joinCount = ({ plans }) => plans.reduce((sum, { joins }) => sum + joins.length, 0);

export async function inProcess() {
  for (const [name, text] of PLANS) {
    const { ratio, times } = await race(() => void diagnosticsOf(analyze(text).report, "brief"), wordPass(text), {
      warmUp: 400,
      rounds: 400,
    });
    report(`${name}: parse, verdicts and diagnostics / word pass`, ratio, { atMost: 8 }, times);
  }
}

export async function growth() {
  for (const [name, text] of PLANS) {
    for (const [form, grow] of [
      ["many plans", asManyPlans],
      ["one plan", asOnePlan],
    ]) {
      // A flat copy, as an editor would send it.
      const sized = (copies) => Buffer.from(grow(text, copies)).toString();
      const small = sized(1);
      for (const copies of [10, 100]) {
        const large = sized(copies);
        if (joinCount(analyze(large)) !== copies * joinCount(analyze(small)))
          throw new Error(`${name} as ${form} lost joins`);
        const repeatSmall = () => {
          for (let copy = 0; copy < copies; copy++) analyze(small);
        };
        const { ratio, times } = await race(() => void analyze(large), repeatSmall, { warmUp: 1, rounds: 15 });
        const factor = large.length / small.length;
        report(`${name} ×${copies} as ${form}: time / input`, (ratio * copies) / factor, { atMost: 1.5 }, times);
        const bytes = retainedBytes(() => analyze(large), 100 / copies);
        report(
          `${name} ×${copies} as ${form}: memory / input`,
          bytes / retainedBytes(() => analyze(small), 100) / factor,
          { atMost: 1.5 },
          `${(bytes / 2 ** 20).toFixed(1)} MiB`,
        );
      }
    }
  }
}

export async function overLsp() {
  const server = await startServer({ trace: "off" });
  for (const [name, text] of PLANS) {
    const open = async (round) => {
      const start = performance.now();
      await server.open(`untitled:${round}`, text);
      const time = { ms: performance.now() - start };
      await server.close(`untitled:${round}`);
      return time;
    };
    const opening = await race(open, wordPass(text), { warmUp: 300, rounds: 200 });
    report(`${name}: open to diagnostics / word pass`, opening.ratio, { atMost: 16 }, opening.times);

    await server.open("untitled:hover", text);
    const position = positionOf(text, "Join ");
    const hover = await race(
      () => server.hover("untitled:hover", position),
      () => server.hover("untitled:none", position),
      { warmUp: 300, rounds: 1000 },
    );
    report(`${name}: hover / empty request`, hover.ratio, { atMost: 3 }, hover.times);
    await server.close("untitled:hover");
  }
  server.stop();
}

export async function startUp() {
  const start = (script) => async () => {
    const begun = performance.now();
    const server = await startServer({ args: [script] });
    const time = { ms: performance.now() - begun };
    server.stop();
    return time;
  };
  const { ratio, times } = await race(start("dist/server.js"), start("test/output/empty-server.js"), {
    warmUp: 3,
    rounds: 31,
  });
  report("start to initialize / empty server", ratio, { atMost: 1.4 }, times);

  // The analysis is loaded with the first plan, so the ratio above leaves it out.
  const diagnose = async () => {
    const begun = performance.now();
    const server = await startServer();
    await server.open("untitled:plan", readFileSync("examples/no-broadcast-hash.plan", "utf8"));
    const time = { ms: performance.now() - begun };
    server.stop();
    return time;
  };
  const first = await race(diagnose, start("test/output/empty-server.js"), { warmUp: 1, rounds: 11 });
  report("start to a small plan's diagnostics / empty server", first.ratio, {}, first.times);
}
