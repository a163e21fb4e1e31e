import { LiveArgoCd, LiveOptions } from './live-argo-cd';
import { liveObstacle } from './programs';

/**
 * A suite with a real Argo CD of its own, which is running by the first test. It is skipped where there is no `argocd`.
 */
export function describeLive(name: string, body: (argo: LiveArgoCd) => void, options?: LiveOptions) {
  (liveObstacle() ? describe.skip : describe)(name, () => {
    const argo = new LiveArgoCd();
    beforeAll(() => argo.start(options));
    afterAll(() => argo.stop());
    body(argo);
  });
}
