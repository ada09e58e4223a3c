import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { eventually } from '../../support/wait.js';
import { makeCertificate } from './support/certificate.js';
import { assertAsksToRetry, assertClaimsIntact, keepSaving, newClaim, post } from './support/claims.js';
import { installPortal, openCompany } from './support/company.js';
import { newPostgres } from './support/databases.js';
import { postgresAccount, startPostgres } from './support/postgres.js';
import { launch } from '../../support/programs.js';

const status = async (server, path) => (await fetch(server.url + path)).status;

test('PostgreSQL is restarted, and then crashes, under load', async (t) => {
  const postgres = await startPostgres(t);
  const database = await postgres.createDatabase('portal');
  const company = await openCompany(t, database);
  const server = await company.serve();
  const load = keepSaving(t, server, company.key);
  for (const signal of ['SIGINT', 'SIGQUIT']) {
    await load.progress();
    await postgres.stop(signal);
    assert.deepEqual([await status(server, '/healthz'), await status(server, '/readyz')], [200, 503]);
    assertAsksToRetry(await post(server, 'get_employee_info', {}, company.key));
    await postgres.start();
  }
  await load.progress();
  await load.stop();
  assert.equal(await status(server, '/readyz'), 200);
  assert.equal(load.lostConnections, 0);
  load.refusals.forEach(assertAsksToRetry);
  await assertClaimsIntact(database, load.acknowledged);
});

test('a database that hangs fails /readyz, and service returns with it', async (t) => {
  const database = await newPostgres(t);
  const server = await (await openCompany(t, database)).serve();
  launch(t, [...database.shell, '-c', 'BEGIN; LOCK portal_schema; SELECT pg_sleep(600)']);
  await eventually(async () => assert.match(await (await fetch(`${server.url}/readyz`)).text(), /does not answer/));
  await database.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
  await eventually(async () => assert.equal(await status(server, '/readyz'), 200));
});

test('writers on two replicas take turns whatever the default isolation level', async (t) => {
  const postgres = await startPostgres(t, { settings: ['default_transaction_isolation=repeatable read'] });
  const database = await postgres.createDatabase('portal');
  const company = await openCompany(t, database);
  const loads = [await company.serve(), await company.serve()].map((server) => keepSaving(t, server, company.key));
  await Promise.all(loads.map((load) => load.progress().then(load.stop)));
  assert.deepEqual(loads.flatMap((load) => load.refusals), []);
  await assertClaimsIntact(database, loads.flatMap((load) => load.acknowledged));
});

test('sslmode and sslrootcert work as in libpq', async (t) => {
  const [{ key, certificate }, other] = [await makeCertificate(t, postgresAccount()), await makeCertificate(t)];
  const settings = ['ssl=on', `ssl_key_file=${key}`, `ssl_cert_file=${certificate}`];
  const database = await (await startPostgres(t, { settings })).createDatabase('portal');
  const company = await openCompany(t, database);
  // The certificate is for 127.0.0.1 alone.
  const misnamed = database.url.replace('127.0.0.1', 'localhost');

  const accepted = [
    [`${database.url}?`, 't'],
    [`${database.url}?sslmode=disable&`, 'f'],
    [`${database.url}?sslmode=require&`, 't', { SSL_CERT_FILE: certificate }],
    [`${database.url}?sslmode=verify-full&sslrootcert=${certificate}&`, 't'],
    [`${database.url}?sslmode=verify-full&sslrootcert=system&`, 't', { SSL_CERT_FILE: certificate }],
    [`${misnamed}?sslmode=verify-ca&sslrootcert=${certificate}&`, 't'],
  ];
  for (const [at, [url, isEncrypted, roots]] of accepted.entries()) {
    const server = await company.serve({ settings: { DATABASE_URL: `${url}application_name=case${at}`, ...roots } });
    await callTool(server, 'save_claim', newClaim(), company.key);
    const used = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
      WHERE application_name = 'case${at}'`;
    assert.equal(await database.sql(used), isEncrypted, url);
  }
  for (const url of [
    `${database.url}?sslmode=require`,
    `${database.url}?sslmode=verify-full`,
    `${database.url}?sslmode=verify-ca&sslrootcert=${other.certificate}`,
    `${misnamed}?sslmode=verify-full&sslrootcert=${certificate}`,
  ]) {
    await assert.rejects((await installPortal(t, { url })).command('key', 'list'), /certificate/, url);
  }
});

test('by default a server whose TLS cannot be used is reached in plain text', async (t) => {
  const { key, certificate } = await makeCertificate(t, postgresAccount());
  const tooOld = ['ssl_min_protocol_version=TLSv1', 'ssl_max_protocol_version=TLSv1'];
  const settings = ['ssl=on', `ssl_key_file=${key}`, `ssl_cert_file=${certificate}`, ...tooOld];
  const company = await openCompany(t, await (await startPostgres(t, { settings })).createDatabase('portal'));
  assert.match(await company.command('key', 'list'), /E1/);
});
