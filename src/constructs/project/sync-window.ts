import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault, Value } from '../../values/value';

/**
 * When a sync window is open, and whom it covers. It needs at least one of `applications`, `namespaces` and `clusters`.
 */
export interface SyncWindowOptions {
  /** When the window opens, as a cron schedule of five fields such as `0 22 * * fri`. */
  readonly schedule: string;

  /** How long it stays open, such as `90m` or `48h`. */
  readonly duration: string;

  /**
   * The time zone of the schedule, such as `Europe/Berlin`.
   * @default - UTC
   */
  readonly timeZone?: string;

  /**
   * The names of the applications that it covers, as globs.
   * @default - none by name
   */
  readonly applications?: string[];

  /**
   * The destination namespaces that it covers, as globs.
   * @default - none by namespace
   */
  readonly namespaces?: string[];

  /**
   * The URLs or names of the clusters that it covers, as globs.
   * @default - none by cluster
   */
  readonly clusters?: string[];

  /**
   * Cover only the applications that match all the lists that are given, and not just one. Needs Argo CD 3.0.
   * @default false
   */
  readonly andOperator?: boolean;

  /**
   * Let manual syncs through where the window would block them.
   * @default false
   */
  readonly manualSync?: boolean;

  /**
   * Let a sync that is running finish when the window starts to block. Needs Argo CD 3.5.
   * @default false
   */
  readonly syncOverrun?: boolean;

  /**
   * What the window is for, in at most 255 bytes. Needs Argo CD 3.1.
   * @default - none
   */
  readonly description?: string;
}

/** A recurring time in which syncs are allowed or denied. An open `deny` window wins over an open `allow` window. */
export class SyncWindow {
  /** The applications that it covers may sync only while this or another of their `allow` windows is open. */
  public static allow(options: SyncWindowOptions): SyncWindow {
    return new SyncWindow('allow', options);
  }

  /** The applications that it covers may not sync while it is open. */
  public static deny(options: SyncWindowOptions): SyncWindow {
    return new SyncWindow('deny', options);
  }

  /**
   * The manifest form of a window. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(window: SyncWindow): Value {
    return window instanceof SyncWindow
      ? window.fields
      : new Fault('is not a SyncWindow', 'make it with SyncWindow.allow or SyncWindow.deny');
  }

  private readonly fields: Value;

  private constructor(kind: string, options: SyncWindowOptions) {
    const contradicts = ((options as { kind?: string })?.kind ?? kind) !== kind;
    this.fields = capture({
      ...options,
      kind: contradicts ? new Fault(`contradicts SyncWindow.${kind}`, 'leave it out, and choose the factory') : kind,
    });
  }
}

markClass(SyncWindow, 'SyncWindow');
