import { ControlPlane, PlaneOptions } from './control-plane';
import { Controller } from './controller';
import { obstacle } from './programs';
import { SharedPlane } from './shared-plane';

/**
 * `shared` saves the start of a control plane. It is for a suite that writes only Argo CD's CRDs, their objects and
 * Secrets, and that is not inside another shared suite.
 */
type ClusterOptions = PlaneOptions & ({ shared?: false } | { shared: true; rbac?: false });

/** A suite with an empty control plane and a stand-in controller. It is skipped where the programs cannot be had. */
export function describeCluster(
  name: string,
  options: ClusterOptions,
  body: (plane: ControlPlane, controller: Controller) => void,
) {
  (obstacle() ? describe.skip : describe)(name, () => {
    const plane = options.shared ? new SharedPlane() : new ControlPlane();
    const controller = new Controller(plane, options.version);
    beforeAll(async () => {
      await plane.start(options);
      if (options.kinds?.includes('Application') ?? true) await controller.start();
    });
    afterAll(() => controller.stop().finally(() => plane.stop()));
    body(plane, controller);
  });
}
