// The time of `check` against that of `render`, with a warm cache, where the chart knows every Helm value.
import { deepStrictEqual, match } from 'node:assert';
import { writeFleet } from './fleet';
import { atMost, measure } from './measure';
import { fleetOf, withWebChart } from './web-chart';

const COUNT = 100;

export const benchCheck = (folder: string) =>
  withWebChart(folder, async ({ repoUrl, ours }) => {
    const { yaml } = writeFleet(folder, fleetOf(repoUrl, COUNT));
    console.log(`Checking ${COUNT} applications`);
    const { render, check } = await measure(
      { render: ours('render', yaml), check: ours('check', yaml) },
      (text, name) =>
        name === 'check'
          ? match(text, new RegExp(`^No findings in ${COUNT} objects; ${COUNT} applications rendered`, 'm'))
          : deepStrictEqual(text.match(/^kind: Deployment$/gm)?.length, COUNT, text.slice(-2000)),
    );
    atMost('time of check against render', check.seconds / render.seconds, 1.2);
  });
