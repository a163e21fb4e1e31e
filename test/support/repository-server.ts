// Git and Helm repositories over HTTP on loopback. They are served from this process, so a test must not block it with
// spawnSync.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { run } from './run';

/** Files by their path. An object is written as YAML, and null deletes the file. */
export type Files = Record<string, string | object | null>;

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file);
    else fs.writeFileSync(file, typeof content === 'string' ? content : stringify(content));
  }
}

/** A repository whose name starts with `private` asks for `username` and `password`. */
export class RepositoryServer {
  readonly username = 'deploy';
  readonly password = randomUUID();
  url!: string;
  private folder!: string;
  private env!: NodeJS.ProcessEnv;
  private readonly server = createServer((request, response) =>
    this.serve(request, response).catch((error) => response.destroy(error)),
  );

  async start(folder: string, env: NodeJS.ProcessEnv) {
    this.folder = fs.mkdtempSync(path.join(folder, 'repositories-'));
    this.env = env;
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  gitUrl(repository = 'apps') {
    return `${this.url}/git/${repository}.git`;
  }

  helmUrl(repository = 'charts') {
    return `${this.url}/helm/${repository}`;
  }

  /** The work tree of a Git repository. */
  gitFolder(repository = 'apps') {
    return path.join(this.folder, 'git', `${repository}.git`);
  }

  /** Runs git in a repository, for tags and branches, and gives what it prints. */
  async git(args: string[], repository?: string) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    return (await run('git', [...identity, ...args], { cwd: this.gitFolder(repository), env: this.env })).stdout.trim();
  }

  /** Commits files to a Git repository, which starts on the branch `main`, and gives the commit's hash. */
  async commit(files: Files, repository?: string) {
    if (fs.mkdirSync(this.gitFolder(repository), { recursive: true })) {
      await this.git(['init', '--initial-branch=main'], repository);
    }
    writeFiles(this.gitFolder(repository), files);
    await this.git(['add', '--all'], repository);
    await this.git(['commit', '--allow-empty', '--message', 'Change files'], repository);
    return this.git(['rev-parse', 'HEAD'], repository);
  }

  /** Adds a version of a chart to a Helm repository. Chart.yaml is written unless `files` has one. */
  async publish(name: string, version: string, files: Files, repository = 'charts') {
    const chart = fs.mkdtempSync(path.join(this.folder, 'chart-'));
    writeFiles(chart, { 'Chart.yaml': { apiVersion: 'v2', name, version }, ...files });
    const destination = path.join(this.folder, 'helm', repository);
    await run('helm', ['package', chart, '--destination', destination], { env: this.env });
    await run('helm', ['repo', 'index', destination], { env: this.env });
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    // Argo CD has this server as its proxy, so that it reaches no other host.
    if (!request.url!.startsWith('/')) return response.writeHead(403).end();
    const { pathname, search } = new URL(request.url!, this.url);
    const [, type, repository = ''] = pathname.split('/');
    const login = `Basic ${Buffer.from(`${this.username}:${this.password}`).toString('base64')}`;
    if (repository.startsWith('private') && request.headers.authorization !== login) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
    }
    if (type === 'git') return this.serveGit(request, response, pathname, search);
    const file = path.join(this.folder, pathname);
    return fs.statSync(file, { throwIfNoEntry: false })?.isFile()
      ? response.end(fs.readFileSync(file))
      : response.writeHead(404).end();
  }

  /** Git's own server is a CGI program. */
  private async serveGit(request: IncomingMessage, response: ServerResponse, pathname: string, search: string) {
    const env = {
      ...this.env,
      GIT_PROJECT_ROOT: this.folder,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string | undefined,
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin).on('error', () => {});
    const answer = await buffer(backend.stdout);
    const end = answer.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      answer
        .toString('latin1', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    return response.writeHead(parseInt(Status), headers).end(answer.subarray(end + 4));
  }
}
