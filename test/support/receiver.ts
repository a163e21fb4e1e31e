// Plays a webhook, Slack, Teams, GitHub and a mail server on loopback, and keeps what it is sent.
import { once } from 'node:events';
import * as http from 'node:http';
import * as net from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { until } from './run';

export interface Received {
  /** The path of a request, or `smtp`. */
  path: string;
  method?: string;
  headers?: http.IncomingHttpHeaders;
  body: string;
}

export class Receiver {
  readonly received: Received[] = [];
  url!: string;
  smtpPort!: number;

  private readonly web = http.createServer((request, response) => {
    void text(request).then((body) => {
      this.received.push({ path: request.url!, method: request.method, headers: request.headers, body });
      // Slack's client wants `ok`, and GitHub's a token.
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ ok: true, token: 'installation', expires_at: '2100-01-01T00:00:00Z' }));
    });
  });

  private readonly smtp = net.createServer((socket) => {
    let lines: string[] | undefined;
    socket.write('220 ready\r\n');
    createInterface(socket)
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        if (lines && line !== '.') return void lines.push(line);
        if (lines) this.received.push({ path: 'smtp', body: lines.join('\n') });
        lines = line === 'DATA' ? [] : undefined;
        socket.write(`${{ DATA: 354, QUIT: 221 }[line] ?? 250} ok\r\n`);
      });
  });

  async start() {
    const [web, smtp] = await Promise.all(
      [this.web, this.smtp].map(async (server) => {
        await once(server.listen(0, '127.0.0.1'), 'listening');
        return (server.address() as net.AddressInfo).port;
      }),
    );
    this.url = `http://127.0.0.1:${web}`;
    this.smtpPort = smtp;
  }

  stop() {
    this.web.close().closeAllConnections();
    this.smtp.close();
  }

  /** Waits for something below a path that has all these texts. */
  until(path: string, ...texts: string[]) {
    return until(`${texts.join(' and ')} at ${path}`, () =>
      this.received.find((one) => one.path.startsWith(path) && texts.every((part) => one.body.includes(part))),
    );
  }
}
