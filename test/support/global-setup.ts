import { installPrograms, liveObstacle, obstacle } from './programs';
import { installNode, installProviders } from './versions';

export default function setUp(_: unknown, { roots }: { roots: string[] }) {
  installPrograms();
  installProviders();
  if (roots.some((root) => root.endsWith('packages'))) installNode();
  const live = roots.some((root) => root.endsWith('live'));
  const reason = live ? liveObstacle() : obstacle();
  const skipped = live ? 'a real Argo CD' : 'real programs (test/cluster, and deploys elsewhere)';
  if (reason) console.log(`\nSkipping the tests that need ${skipped}: ${reason}.\n`);
}
