// Hashes and searches an application's files, to tell without running a tool whether it needs to be rendered.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { PreparedApplication } from './application';
import { InputPath } from './files';
import { Memo } from '../io/memo';

interface Scan {
  readonly digest: string;
  readonly mentionsApplications: boolean;
}

export class Fingerprints {
  private readonly scans = new Memo<Scan>();

  /** Equal for two applications with equal specs only if they render alike. */
  public of({ builds }: PreparedApplication): string {
    return JSON.stringify(
      builds.map(({ inputs, source, checkout }) => [
        source,
        JSON.stringify(source).includes('ARGOCD_APP_REVISION') && checkout.revision,
        inputs.map((input) => this.scan(input).digest),
      ]),
    );
  }

  /** A hash of a file, or of a folder's files. */
  public ofFiles(input: InputPath): string {
    return this.scan(input).digest;
  }

  /** False only if the resources cannot include an Application or a set. */
  public mayHoldApplications({ builds }: PreparedApplication): boolean {
    return builds.some(
      ({ inputs, source, hasRemoteInputs }) =>
        hasRemoteInputs ||
        mentionsApplications(JSON.stringify(source)) ||
        inputs.some((input) => this.scan(input).mentionsApplications),
    );
  }

  private scan({ checkout, path }: InputPath): Scan {
    return this.scans.get([path], () => {
      const hash = createHash('sha256');
      let mentions = false;
      for (const file of checkout.filesAt(path)) {
        const bytes = fs.readFileSync(file);
        hash.update(`${checkout.nameOf(file)}\0${bytes.length}\0`).update(bytes);
        mentions ||= file.endsWith('.tgz') || mentionsApplications(bytes);
      }
      return { digest: hash.digest('hex'), mentionsApplications: mentions };
    });
  }
}

function mentionsApplications(content: string | Buffer): boolean {
  return content.includes('argoproj.io/v1') && content.includes('Application');
}
