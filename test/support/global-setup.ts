import { installPrograms, liveObstacle, obstacle } from './programs';

export default function setUp(_: unknown, { roots }: { roots: string[] }) {
  installPrograms();
  const live = roots.some((root) => root.endsWith('live'));
  const reason = live ? liveObstacle() : obstacle();
  const skipped = live ? 'a real Argo CD' : 'real programs (test/cluster, and deploys elsewhere)';
  if (reason) console.log(`\nSkipping the tests that need ${skipped}: ${reason}.\n`);
}
