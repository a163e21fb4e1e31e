// The time of `render` against `helm template`, and of `diff` on a large fleet, with a warm cache. Both also against
// drydock, if it is on PATH.
import { deepStrictEqual } from 'node:assert';
import { writeFleet } from './fleet';
import { atMost, Contenders, measure } from './measure';
import { fleetOf, valuesOf, withWebChart } from './web-chart';
import { which } from '../../test/support/programs';
import { run } from '../../test/support/run';

const RENDERED = 100;
const COMPARED = 1000;
const MANY = 10_000;

export const benchPreview = (folder: string) =>
  withWebChart(folder, async ({ chart, repoUrl, env, output, ours }) => {
    const drydock = (...args: string[]): Contenders =>
      which('drydock') ? { drydock: () => output('drydock', ...args, '--parallelism', '4') } : {};
    const few = writeFleet(folder, fleetOf(repoUrl, RENDERED));
    const inTurn = async () => {
      const texts: string[] = [];
      for (let index = 0; index < RENDERED; index++) {
        texts.push(
          (
            await run('helm', ['template', `web-${index}`, chart, '--values=-'], {
              env,
              input: JSON.stringify(valuesOf(index)),
            })
          ).stdout,
        );
      }
      return texts.join('');
    };
    console.log(`Rendering ${RENDERED} applications`);
    const render = await measure(
      { 'helm template': inTurn, render: ours('render', few.stack), ...drydock('build', 'apps', '--path', few.yaml) },
      (text) => deepStrictEqual(text.match(/^kind: Deployment$/gm)?.length, RENDERED, text.slice(-2000)),
    );

    const compare = (count: number) => {
      const [before, after] = ['1.0', '2.0'].map((tag) => writeFleet(folder, fleetOf(repoUrl, count, tag)));
      console.log(`Comparing ${count} applications, of which one has changed`);
      return measure(
        {
          'diff of stacks': ours('diff', before.stack, after.stack),
          'diff of YAML': ours('diff', before.yaml, after.yaml),
          'diff with --app': ours('diff', before.stack, after.stack, '--app=web-0'),
          ...(count === COMPARED && drydock('diff', 'apps', '--path', after.yaml, '--path-orig', before.yaml)),
        },
        (text) => deepStrictEqual(text.match(/^\+.*image: "?nginx:2\.0/gm)?.length, 1, text.slice(-2000)),
      );
    };
    const diff = await compare(COMPARED);
    const large = await compare(MANY);

    atMost('time of render against helm template', render.render.seconds / render['helm template'].seconds, 0.7);
    for (const name of ['diff of stacks', 'diff of YAML']) {
      atMost(`seconds for the ${name}`, diff[name].seconds, 2);
      atMost(`peak megabytes for the ${name}`, diff[name].megabytes, 300);
    }
    for (const name of Object.keys(large)) {
      atMost(`time for the ${name}, ${MANY} against ${COMPARED}`, large[name].seconds / diff[name].seconds, 12);
    }
    if (!render.drydock) return console.log('drydock is not on PATH, so it was not measured');
    console.log(`time of render against drydock: ${(render.render.seconds / render.drydock.seconds).toFixed(2)}`);
    console.log(`time of diff against drydock: ${(diff['diff of YAML'].seconds / diff.drydock.seconds).toFixed(2)}`);
  });
