import { ControlPlane, PlaneOptions } from './control-plane';
import { Controller } from './controller';
import { obstacle } from './programs';

/**
 * A suite with a control plane and a stand-in controller of its own. It is skipped where the programs cannot be had.
 */
export function describeCluster(
  name: string,
  options: PlaneOptions,
  body: (plane: ControlPlane, controller: Controller) => void,
) {
  (obstacle() ? describe.skip : describe)(name, () => {
    const plane = new ControlPlane();
    const controller = new Controller(plane, options.version);
    beforeAll(async () => {
      await plane.start(options);
      if (options.kinds?.includes('Application') ?? true) await controller.start();
    });
    afterAll(() => controller.stop().finally(() => plane.stop()));
    body(plane, controller);
  });
}
