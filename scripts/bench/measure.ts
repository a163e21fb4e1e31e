// What the parts of the benchmark share.
export interface Cost {
  seconds: number;
  megabytes: number;
}

export const median = (values: number[]) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];

/** Measures each contender once per round, so that a change in the machine's load hits all alike. */
export async function interleave(
  rounds: number,
  names: string[],
  costOf: (name: string) => Promise<Cost>,
  unit = 'CPU s',
) {
  const costs = new Map(names.map((name) => [name, [] as Cost[]]));
  for (let round = 0; round < rounds; round++) for (const name of names) costs.get(name)!.push(await costOf(name));
  return Object.fromEntries(
    [...costs].map(([name, all]): [string, Cost] => {
      const cost = {
        seconds: median(all.map(({ seconds }) => seconds)),
        megabytes: median(all.map(({ megabytes }) => megabytes)),
      };
      const memory = cost.megabytes ? `${cost.megabytes.toFixed(0).padStart(7)} MB` : '';
      console.log(`${name.padEnd(22)}${cost.seconds.toFixed(2).padStart(8)} ${unit}${memory}`);
      return [name, cost];
    }),
  );
}

export function verdict(what: string, value: number, holds: boolean, target: string) {
  console.log(`${holds ? 'ok  ' : 'MISS'} ${what}: ${value.toFixed(2)} (${target})`);
  if (!holds) process.exitCode = 1;
}

export const atMost = (what: string, value: number, limit: number) =>
  verdict(what, value, value <= limit, `at most ${limit}`);

const ROUNDS = 3;

/** With this option, Node prints its peak memory for `measure`. */
export const PRINT_PEAK =
  '--import=data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/** Each runs a program, and gives its output. */
export type Contenders = Record<string, () => Promise<string>>;

/** A first run of each fills its cache. `check` sees every output, so that a failure cannot count as fast. */
export async function measure(contenders: Contenders, check: (output: string, name: string) => void) {
  for (const [name, contender] of Object.entries(contenders)) check(await contender(), name);
  return interleave(
    ROUNDS,
    Object.keys(contenders),
    async (name): Promise<Cost> => {
      const start = performance.now();
      const output = await contenders[name]();
      const seconds = (performance.now() - start) / 1000;
      check(output, name);
      return { seconds, megabytes: Number(/^peak (\d+)$/m.exec(output)?.[1] ?? 0) / 1024 };
    },
    'wall s',
  );
}
