// A second address for a control plane, which a test can take away and give back.
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as https from 'node:https';
import { AddressInfo } from 'node:net';
import { TLSSocket } from 'node:tls';
import { ControlPlane } from './control-plane';

/** It lets in whoever shows a client certificate, as the control plane's own user. */
export class Relay {
  /** The API server's own pair, which serves here as the client's too. */
  readonly certificate: string;
  readonly key: string;
  /** Answer each watch as an API server does whose cache is behind. */
  refuseWatches = false;
  /** Answer nothing at all. */
  isSilent = false;
  /** What to answer for `/version`, in the place of the API server's own. */
  version?: object;
  private readonly server: https.Server;
  private port = 0;
  private isDown = false;

  constructor(plane: ControlPlane) {
    this.certificate = fs.readFileSync(plane.caFile, 'utf8');
    this.key = fs.readFileSync(plane.caFile.replace(/crt$/, 'key'), 'utf8');
    this.server = https.createServer(
      { cert: this.certificate, key: this.key, requestCert: true, rejectUnauthorized: false },
      (request, response) => {
        const refuse = (code: number, reason: string, message: string) =>
          response
            .writeHead(code, { 'content-type': 'application/json' })
            .end(JSON.stringify({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message }));
        if (this.isSilent) return undefined;
        if (this.isDown) return refuse(503, 'ServiceUnavailable', 'the server is starting');
        if (!(request.socket as TLSSocket).getPeerX509Certificate()) return refuse(401, 'Unauthorized', 'Unauthorized');
        if (this.version && request.url!.startsWith('/version')) {
          return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(this.version));
        }
        if (this.refuseWatches && request.url!.includes('watch=')) {
          return refuse(504, 'Timeout', 'Too large resource version');
        }
        const headers = { ...request.headers, authorization: `Bearer ${plane.token}` };
        const onward = https.request(
          plane.server + request.url,
          { method: request.method, headers, ca: this.certificate },
          (answer) => {
            answer.on('error', () => {}).pipe(response.writeHead(answer.statusCode!, answer.headers));
          },
        );
        response.on('close', () => onward.destroy());
        return request.pipe(onward).on('error', () => response.destroy());
      },
    );
  }

  /** A provider's block that reaches it. */
  get config() {
    const { certificate, key } = this;
    return {
      host: `127.0.0.1:${this.port}`,
      cluster_ca_certificate: certificate,
      client_certificate: certificate,
      client_key: key,
    };
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  /** Breaks every connection, and refuses each request while `isDown`. */
  setDown(isDown: boolean) {
    this.isDown = isDown;
    if (isDown) this.server.closeAllConnections();
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
