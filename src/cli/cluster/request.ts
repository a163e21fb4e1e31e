import { gunzipSync } from 'node:zlib';
import { parseDuration } from '../../values/duration';
import { GateRequest, MANIFEST_VARIABLE_PREFIX, REQUEST_VARIABLE } from '../../values/gate-request';

/** The request that Terraform has put into the environment. */
export function readRequest<T extends GateRequest>(): T {
  try {
    return JSON.parse(process.env[REQUEST_VARIABLE] ?? '');
  } catch {
    // The parser's own message would quote the text, which can hold a token.
    throw new Error(
      `${REQUEST_VARIABLE} holds no request; Terraform runs this command during a deploy, and it is not for use by hand`,
    );
  }
}

/** The text of the manifest that Terraform has put into the environment. */
export function readManifestText(): string {
  let packed = '';
  for (let index = 0; process.env[MANIFEST_VARIABLE_PREFIX + index]; index++) {
    packed += process.env[MANIFEST_VARIABLE_PREFIX + index];
  }
  if (!packed) throw new Error(`${MANIFEST_VARIABLE_PREFIX}0 holds no manifest; Terraform sets it during a deploy`);
  return gunzipSync(Buffer.from(packed, 'base64')).toString();
}

/** A duration of the request in milliseconds. Synth cannot check one that comes from a Terraform variable. */
export function millisecondsOf(field: string, duration: string): number {
  const milliseconds = parseDuration(String(duration));
  if (milliseconds !== undefined && milliseconds >= 0) return milliseconds;
  throw new Error(`${field} must be a duration such as "90s" or "10m", got ${JSON.stringify(duration)}`);
}
