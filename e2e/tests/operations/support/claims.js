import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { callTool } from '../../../support/client.js';
import { eventually } from '../../../support/wait.js';
import { defer } from '../../../support/programs.js';

export function newClaim(title = randomUUID()) {
  const date = new Date().toISOString().slice(0, 10);
  const line = (amount) => ({ date, category: 'ground', description: 'Taxi to the clinic', amount, currency: 'USD' });
  return { title, lines: [line('12.34'), line('43.21')], idempotency_key: title };
}

export async function submitClaim(server, key) {
  const { id } = await callTool(server, 'save_claim', newClaim(), key);
  return callTool(server, 'submit_request', { id }, key);
}

/** Like `callTool`, but gives the status and the headers of a refusal too. */
export async function post(server, tool, input, key) {
  const request = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(input) };
  const reply = await fetch(`${server.url}/tools/${tool}`, request);
  return { status: reply.status, headers: reply.headers, text: await reply.text() };
}

export function assertAsksToRetry({ status, headers, text }) {
  assert.equal(status, 503, text);
  assert.match(headers.get('retry-after'), /^[1-9]\d*$/);
}

/** Four clients who save claims until stopped. Each sends a failed one again, with the same idempotency key. */
export function keepSaving(t, server, key) {
  const load = { acknowledged: [], refusals: [], lostConnections: 0 };
  let isStopped = false;
  async function work() {
    let claim = newClaim();
    while (!isStopped) {
      const reply = await post(server, 'save_claim', claim, key).catch(() => void load.lostConnections++);
      if (reply?.status === 200) {
        load.acknowledged.push(claim.title);
        claim = newClaim();
      } else {
        if (reply) load.refusals.push(reply);
        await sleep(50);
      }
    }
  }
  const clients = Promise.all(Array.from({ length: 4 }, work));
  load.stop = () => ((isStopped = true), clients);
  load.progress = (more = 15) => {
    const goal = load.acknowledged.length + more;
    return eventually(() => assert.ok(load.acknowledged.length >= goal, load.refusals.at(-1)?.text), 30_000);
  };
  defer(t, () => void load.stop());
  return load;
}

/** Each acknowledged claim is there, none is there twice, and each has all of the rows that one save writes. */
export async function assertClaimsIntact(database, acknowledged) {
  // One statement, because a save may still be under way.
  const rows = await database.sql(`SELECT title, total,
    (SELECT COUNT(*) FROM claim_lines WHERE request_id = requests.id),
    (SELECT COUNT(*) FROM audit WHERE subject = requests.id AND action = 'request.save'),
    (SELECT COUNT(*) FROM audit WHERE action = 'request.save') FROM requests`);
  const stored = rows.split('\n').map((row) => row.split('|'));
  const titles = new Set(stored.map(([title]) => title));
  assert.ok(acknowledged.length > 0);
  assert.deepEqual(acknowledged.filter((title) => !titles.has(title)), [], 'Acknowledged claims were lost.');
  assert.equal(titles.size, stored.length, 'A claim was stored twice.');
  const whole = `5555,2,1,${stored.length}`;
  assert.deepEqual(stored.filter(([, ...rest]) => rest.join() !== whole), [], 'Claims are half-written.');
}
