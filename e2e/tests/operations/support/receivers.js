// The two places that notifications go to.
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { freePorts } from '../../../support/process.js';
import { defer, launch, makeFolder } from '../../../support/programs.js';
import { openSocket } from './sockets.js';

/** A real SMTP server, which is down until `start`. */
export async function prepareMailServer(t) {
  const [folder, [port]] = [join(await makeFolder(t), 'mail'), await freePorts(1)];
  const address = `127.0.0.1:${port}`;
  const url = `smtp://${address}`;
  const read = async (name) => (await readFile(join(folder, 'new', name), 'utf8')).replace(/=\r?\n/g, '');
  return {
    address,
    settings: { SMTP_URL: url, MAIL_FROM: 'Portal <portal@example.com>' },
    async start(...flags) {
      const command = ['aiosmtpd', '-n', '-l', address, ...flags, '-c', 'aiosmtpd.handlers.Mailbox', folder];
      const program = launch(t, command);
      await program.until(() => openSocket(t, url));
      return program;
    },
    messages: async () => Promise.all((await readdir(join(folder, 'new'))).map(read)),
  };
}

/** Keeps every body that it is sent, and answers with `status`. With none, it hangs. */
export async function startWebhook(t) {
  const webhook = { status: 204, bodies: [] };
  const server = createServer(async (request, response) => {
    webhook.bodies.push(await json(request));
    if (webhook.status) response.writeHead(webhook.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(t, () => server.close().closeAllConnections());
  webhook.settings = { WEBHOOK_URL: `http://127.0.0.1:${server.address().port}/hook-secret` };
  return webhook;
}
