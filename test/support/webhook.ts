// An admission webhook on loopback.
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as https from 'node:https';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ControlPlane } from './control-plane';

/**
 * Starts a server for the webhooks of a control plane. `refusalOf` gives the reason to refuse an admission request.
 * The webhook named `down` hangs up.
 */
export async function startWebhook(plane: ControlPlane, refusalOf: (request: any) => string | undefined) {
  // The API server's own certificate is for the same address.
  const [cert, key] = [plane.caFile, plane.caFile.replace(/crt$/, 'key')].map((file) => fs.readFileSync(file));
  const server = https.createServer({ cert, key }, (incoming, response) => {
    if (incoming.url!.startsWith('/down')) return void incoming.socket.destroy();
    void json(incoming).then(({ apiVersion, kind, request }: any) => {
      const message = refusalOf(request);
      const answer = { uid: request.uid, allowed: message === undefined, status: { message } };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ apiVersion, kind, response: answer }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    /** Registers a webhook for the objects that have the label `webhook: NAME`. */
    register: (name: string) =>
      plane.request('POST', '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations', {
        metadata: { name },
        webhooks: [
          {
            name: `${name}.example.com`,
            clientConfig: { url: `${url}/${name}`, caBundle: cert.toString('base64') },
            rules: [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations: ['CREATE', 'UPDATE'] }],
            objectSelector: { matchLabels: { webhook: name } },
            sideEffects: 'None',
            admissionReviewVersions: ['v1'],
          },
        ],
      }),
    stop: () => server.close().closeAllConnections(),
  };
}
