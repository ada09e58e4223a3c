import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { eventually } from '../../support/wait.js';
import { makeCertificate } from './support/certificate.js';
import { submitClaim } from './support/claims.js';
import { openCompany, PEOPLE } from './support/company.js';
import { newPostgres, newSqlite } from './support/databases.js';
import { prepareMailServer, startWebhook } from './support/receivers.js';

const UNSENT = "jobs WHERE kind IN ('mail', 'webhook')";
const PUBLIC_URL = 'https://portal.example.com';

/** Spares a test the minute for which an attempt that a kill interrupted stays claimed. */
const makeAllDue = (database) => database.sql('UPDATE jobs SET due_at = 0');

async function prepare(t, database) {
  const [mail, webhook] = [await prepareMailServer(t), await startWebhook(t)];
  const company = await openCompany(t, database, { PUBLIC_URL, ...mail.settings, ...webhook.settings });
  const isEmpty = async () => assert.equal(await database.sql(`SELECT COUNT(*) FROM ${UNSENT}`), '0');
  return { mail, webhook, company, delivered: () => eventually(isEmpty, 90_000) };
}

test('nothing is queued until a channel is configured', async (t) => {
  const database = await newSqlite(t);
  const company = await openCompany(t, database);
  assert.equal((await submitClaim(await company.serve(), company.key)).status, 'submitted');
  assert.equal(await database.sql(`SELECT COUNT(*) FROM ${UNSENT}`), '0');
});

test('two replicas send each notification once, with a link to the portal', async (t) => {
  const { mail, webhook, company, delivered } = await prepare(t, await newPostgres(t));
  await mail.start();
  const replicas = await Promise.all([company.serve(), company.serve()]);
  const claims = await Promise.all(Array.from({ length: 20 }, (_, at) => submitClaim(replicas[at % 2], company.key)));
  const [{ id, revision }] = claims;
  const manager = await company.command('key', 'create', '--employee', 'E2');
  await callTool(replicas[1], 'decide_request', { id, revision, decision: 'reject', comment: 'Too dear' }, manager);
  await delivered();

  const events = [...claims.map((claim) => `${claim.id} waiting`), `${id} rejected`];
  assert.deepEqual(webhook.bodies.map((body) => `${body.request} ${body.event}`).sort(), events.sort());
  const body = webhook.bodies.find((it) => it.request === id && it.event === 'waiting');
  assert.deepEqual(body, {
    id: body.id,
    event: 'waiting',
    request: id,
    recipients: [{ id: 'E2', email: 'bram@example.com' }],
    text: `Claim ${id} from Odile Varga is waiting for approval`,
    url: `${PUBLIC_URL}/portal/request?id=${id}`,
  });
  const messages = await mail.messages();
  const summary = (text) => `${text.match(/^X-RcptTo: (.*)/m)[1]} ${text.match(/^https:.*/m)[0].replace('=3D', '=')}`;
  const expected = (to, id) => `${to}@example.com ${PUBLIC_URL}/portal/request?id=${id}`;
  const all = [...claims.map((claim) => expected('bram', claim.id)), expected('odile', id)];
  assert.deepEqual(messages.map(summary).sort(), all.sort());
  assert.doesNotMatch(messages.join() + JSON.stringify(webhook.bodies), /55\.55|clinic|Too dear/);
  assert.equal((await fetch(body.url.replace(PUBLIC_URL, replicas[0].url))).status, 200);
});

test('a failed notification is retried under the same id, even after kill -9', async (t) => {
  const database = await newSqlite(t);
  const { mail, webhook, company, delivered } = await prepare(t, database);
  const server = await company.serve();
  webhook.status = 503;
  await submitClaim(server, company.key);
  await eventually(() => assert.ok(server.program.stderr.match(/is tried again/g).length >= 2));
  await server.program.stop('SIGKILL');
  await makeAllDue(database);
  const failures = webhook.bodies.length;
  await server.start();
  await eventually(() => assert.ok(server.program.stderr.match(/is tried again/g).length >= 2));

  webhook.status = 200;
  await mail.start();
  await delivered();
  assert.ok(webhook.bodies.length >= failures + 2);
  assert.equal(new Set(webhook.bodies.map((body) => body.id)).size, 1);
  assert.equal((await mail.messages()).length, 1);
});

for (const [scheme, query, flag] of [['smtps', '', '--smtps'], ['smtp', '?tls=required', '--tls']]) {
  test(`mail goes over ${scheme}://host${query} only to a server whose certificate is trusted`, async (t) => {
    const [mail, { key, certificate }] = [await prepareMailServer(t), await makeCertificate(t)];
    await mail.start(`${flag}cert`, certificate, `${flag}key`, key);
    const [database, SMTP_URL] = [await newSqlite(t), `${scheme}://${mail.address}${query}`];
    const company = await openCompany(t, database, { ...mail.settings, SMTP_URL });
    const untrusting = await company.serve();
    await submitClaim(untrusting, company.key);
    await eventually(() => assert.match(untrusting.program.stderr, /is tried again.*certificate/));
    await untrusting.program.stop();
    assert.deepEqual(await mail.messages(), []);

    await makeAllDue(database);
    await company.serve({ settings: { SSL_CERT_FILE: certificate } });
    await eventually(async () => assert.equal((await mail.messages()).length, 1));
  });
}

test('a notification that cannot be sent, or even read, is dropped after its last attempt', async (t) => {
  const [database, webhook] = [await newSqlite(t), await startWebhook(t)];
  const company = await openCompany(t, database, webhook.settings);
  webhook.status = 500;
  await database.sql(`INSERT INTO jobs (id, kind, payload, attempts, due_at)
    VALUES ('last', 'webhook', '{"webhook":{}}', 83, 0), ('next', 'webhook', '{"webhook":{}}', 82, 0)`);
  const server = await company.serve();
  await eventually(async () => {
    assert.equal(await database.sql(`SELECT id, attempts FROM ${UNSENT}`), 'next|83');
  });
  await eventually(() => assert.match(server.program.stderr, /dropped after 84 attempts/));
  await eventually(() => assert.match(server.program.stderr, /tried again in 3600 s/));
});

test('mail is not held up by a webhook that hangs, and greets with the name of the portal', async (t) => {
  const { mail, webhook, company } = await prepare(t, await newSqlite(t));
  const smtp = await mail.start('-d');
  webhook.status = undefined;
  const server = await company.serve();
  for (let claim = 0; claim < 40; claim++) await submitClaim(server, company.key);
  await eventually(async () => assert.equal((await mail.messages()).length, 40), 15_000);
  assert.ok(webhook.bodies.length <= 8, 'The first attempts are still hanging.');
  assert.match(smtp.stderr, /EHLO portal\.example\.com/);
});

test('the webhook speaks Slack, Teams and Google Chat, with the link and with names as plain text', async (t) => {
  const webhook = await startWebhook(t);
  const text = 'Claim C-1001 from R&D  !channel  is waiting for approval';
  const url = `${PUBLIC_URL}/portal/request?id=C-1001`;
  const card = {
    type: 'AdaptiveCard',
    version: '1.4',
    body: [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] }],
    actions: [{ type: 'Action.OpenUrl', title: 'Open in the portal', url }],
  };
  const expected = {
    slack: { text: `${text.replace('&', '&amp;')}. <${url}|Open in the portal>` },
    'google-chat': { text: `${text}. <${url}|Open in the portal>` },
    teams: {
      type: 'message',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: card }],
    },
  };
  for (const [WEBHOOK_FORMAT, body] of Object.entries(expected)) {
    const company = await openCompany(t, await newSqlite(t), { PUBLIC_URL, WEBHOOK_FORMAT, ...webhook.settings });
    await company.importPeople(PEOPLE.replace('Odile Varga', 'R&D <!channel>'));
    await submitClaim(await company.serve(), company.key);
    await eventually(() => assert.deepEqual(webhook.bodies.at(-1), body));
  }
});
