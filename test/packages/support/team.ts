import * as fs from 'node:fs';
import { parse } from 'yaml';
import { Project } from './project';

/**
 * Checks what one of the programs in programs/team has printed and written. `more` are the findings that only it has.
 */
export function expectTeamResult(project: Project, stdout: string, ...more: unknown[]) {
  expect(JSON.parse(stdout)).toEqual({
    findings: [
      ['team/argo/web', 'acme/no-latest-tag', 'WARNING', "'image.tag' is latest in web; pin it [acme/no-latest-tag]"],
      ...more,
    ],
    image: { repository: 'web', tag: 'latest' },
    annotations: expect.objectContaining({ 'notifications.argoproj.io/subscribe.on-sync-failed.slack': 'ops' }),
  });
  const { spec } = parse(fs.readFileSync(project.path('apps/application-cart.yaml'), 'utf8'));
  expect(parse(spec.source.helm.values)).toEqual({ image: { repository: 'web', tag: 'latest' }, gone: null });
}
