// The reading half of an OCI registry on loopback, for Helm charts.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';

export class OciRegistry {
  /** As `127.0.0.1:PORT`. */
  host!: string;
  private readonly blobs = new Map<string, { mediaType: string; bytes: Buffer }>();
  /** Digests by repository and tag. */
  private readonly tags = new Map<string, Record<string, string>>();

  private readonly server = createServer((request, response) => {
    const [, repository, kind, reference] = /^\/v2\/(.+)\/(manifests|blobs|tags)\/([^/?]+)/.exec(request.url!) ?? [];
    const tags = this.tags.get(repository) ?? {};
    if (!kind) return response.end('{}');
    if (kind === 'tags') {
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ tags: Object.keys(tags) }));
    }
    const digest = tags[reference] ?? reference;
    const blob = this.blobs.get(digest);
    if (!blob) return response.writeHead(404).end();
    const headers = {
      'content-type': blob.mediaType,
      'content-length': blob.bytes.length,
      'docker-content-digest': digest,
    };
    return response.writeHead(200, headers).end(blob.bytes);
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.host = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  /** Adds a packaged chart, and gives its digest. */
  publish(
    repository: string,
    version: string,
    archive: Buffer,
    type = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip',
  ) {
    const json = (value: object) => Buffer.from(JSON.stringify(value));
    const configType = type.includes('helm')
      ? 'application/vnd.cncf.helm.config.v1+json'
      : 'application/vnd.oci.image.config.v1+json';
    const config = this.add(configType, json({ apiVersion: 'v2', name: repository.split('/').at(-1), version }));
    const mediaType = 'application/vnd.oci.image.manifest.v1+json';
    const { digest } = this.add(
      mediaType,
      json({ schemaVersion: 2, mediaType, config, layers: [this.add(type, archive)] }),
    );
    this.tags.set(repository, { ...this.tags.get(repository), [version]: digest });
    return digest;
  }

  private add(mediaType: string, bytes: Buffer) {
    const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    this.blobs.set(digest, { mediaType, bytes });
    return { mediaType, digest, size: bytes.length };
  }
}
