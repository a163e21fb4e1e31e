import { ControlPlane, urlOf } from './control-plane';
import { sleep } from './run';

/**
 * A controller that makes one pass after another. Call `start` in `beforeAll`, and `stop` in `afterAll` or at the end
 * of the test.
 */
export abstract class PollingController {
  private turn: Promise<unknown> = Promise.resolve();
  private running?: Promise<void>;
  private stopped = false;
  private failure?: Error;

  constructor(protected readonly plane: ControlPlane) {}

  start() {
    this.stopped = false;
    this.running = (async () => {
      while (!this.stopped) {
        await this.reconcile();
        await sleep(200);
      }
    })().catch((error) => {
      // The control plane may be stopped first.
      if (error.status !== undefined) this.failure = error;
    });
    return this;
  }

  async stop() {
    this.stopped = true;
    await this.running;
    if (this.failure) throw this.failure;
  }

  /** One whole pass. It works without `start` too. */
  reconcile() {
    return (this.turn = this.turn.then(() => this.pass()));
  }

  protected async list(kind: string): Promise<any[]> {
    return (await this.plane.request('GET', urlOf(kind, '', ''))).items;
  }

  protected abstract pass(): Promise<void>;
}
