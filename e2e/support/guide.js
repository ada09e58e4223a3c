// The company of the admin guide, imported from the guide's own files.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { startCompany } from './company.js';
import { defer } from './programs.js';

/** What each main view shows to the guide's employee, who has no trips yet. */
export const GUIDE_FACTS = {
  get_employee_info: ['Odile Varga', 'Engineer', 'Bram Okafor'],
  get_payroll: ['$3,094.00', '$4,000.00'],
  get_travel: ['No trips or claims yet'],
};

/** Gives a server that adds the employee's key to each request, so that an inspector needs no setting up. */
export async function startGuideCompany(t) {
  const guide = await readFile(new URL('../../docs/admin.md', import.meta.url), 'utf8');
  const [people, pay] = [...guide.matchAll(/```csv\n(.*?)```/gs)].map(([, file]) => file);
  const server = await startCompany(t, {}, people);
  await server.load('pay', pay, '--release');
  const key = await server.run('key', 'create', '--employee', 'E2');
  const proxy = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, 'x-api-key': key } };
    const forwarded = request(server.url + incoming.url, options, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  defer(t, () => proxy.close().closeAllConnections());
  return { ...server, url: `http://127.0.0.1:${proxy.address().port}` };
}
