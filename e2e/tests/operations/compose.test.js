// With no Docker engine, Compose itself resolves the file, and each service then runs as a plain process.
import assert from 'node:assert/strict';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { freePorts } from '../../support/process.js';
import { binaryPath } from '../../support/server.js';
import { PEOPLE } from './support/company.js';
import { postgresProgram, startPostgres } from './support/postgres.js';
import { launch, makeFolder, run } from '../../support/programs.js';

async function resolveStack(t, dotenv) {
  const cwd = await makeFolder(t);
  await copyFile(join(import.meta.dirname, '../../../docker-compose.yml'), join(cwd, 'docker-compose.yml'));
  if (dotenv) await writeFile(join(cwd, '.env'), Object.entries(dotenv).map((it) => `${it.join('=')}\n`).join(''));
  return JSON.parse(await run(t, ['docker-compose', 'config', '--format', 'json'], { cwd, env: { HOME: cwd } }));
}

/** Does what the image's entry point does on an empty volume. */
async function startDatabaseService(t, { services, configs }) {
  const { environment, healthcheck, configs: [script] } = services.postgres;
  const postgres = await startPostgres(t, { user: environment.POSTGRES_USER, password: environment.POSTGRES_PASSWORD });
  assert.match(script.target, /^\/docker-entrypoint-initdb\.d\/\w+\.sql$/);
  const file = join(await makeFolder(t), 'script.sql');
  await writeFile(file, configs[script.source].content);
  await run(t, [...postgres.psql('postgres'), '-f', file]);
  const [, check, ...args] = healthcheck.test;
  await run(t, [postgresProgram(check), ...args], { env: { PGPORT: postgres.port } });
  return postgres;
}

/** Only the addresses that Compose's network would provide are replaced. */
async function startService(t, { command, environment, healthcheck, ports: [port] }, postgres) {
  assert.equal(environment.HOST ?? environment.FRONTEND_HOST, '0.0.0.0');
  const database = `@127.0.0.1:${postgres.port}`;
  const reachable = (value) => value.replace('@postgres:5432', database).replace('//frontend:', '//127.0.0.1:');
  const local = (value) => (value === '0.0.0.0' ? '127.0.0.1' : reachable(value));
  const env = Object.fromEntries(Object.entries(environment).map(([name, value]) => [name, local(value)]));
  const [options, binary] = [{ env, cwd: await makeFolder(t) }, binaryPath('employee-portal')];
  const program = launch(t, [binary, ...command], options);
  const [kind, name, ...check] = healthcheck.test;
  assert.deepEqual([kind, name, `${port.target}`], ['CMD', 'employee-portal', port.published]);
  await program.until(() => run(t, [binary, ...check], options));
  const exec = (...args) => run(t, [binary, ...args], options);
  return { program, exec, folder: options.cwd, url: `http://localhost:${port.published}` };
}

test('with no .env the stack is the demo, published on loopback alone', async (t) => {
  const { services } = await resolveStack(t);
  const published = Object.values(services).flatMap(({ ports = [] }) => ports);
  assert.deepEqual(published.map((port) => `${port.host_ip}:${port.published}`), ['127.0.0.1:8000', '127.0.0.1:5174']);
  assert.equal(services.backend.command[0], 'demo');
  assert.equal(services.backend.depends_on.postgres.condition, 'service_healthy');
  assert.equal(services.postgres.volumes[0].type, 'volume');
  assert.equal(services.postgres.environment.PGDATA, services.postgres.volumes[0].target);
});

test('the services run the demo, and one line switches them to real data', async (t) => {
  const [PORT, FRONTEND_PORT] = await freePorts(2);
  const dotenv = { PORT, FRONTEND_PORT, POSTGRES_PASSWORD: 'secret1', METRICS_TOKEN: 'secret2', WEBHOOK_URL: '' };
  const demo = await resolveStack(t, dotenv);
  assert.doesNotMatch(JSON.stringify(demo.services.frontend), /secret/);
  const postgres = await startDatabaseService(t, demo);
  const startBoth = ({ services }) => Promise.all(
    [services.backend, services.frontend].map((service) => startService(t, service, postgres)),
  );
  let [backend, frontend] = await startBoth(demo);
  const info = await callTool(backend, 'get_employee_info');
  const rendered = await fetch(`${frontend.url}/render/my-info`, { method: 'POST', body: JSON.stringify(info) });
  assert.match((await rendered.json()).html, /Mina/);
  const wrapper = await fetch(`${backend.url}/resources/${encodeURIComponent('employee://ui/my-info')}`);
  assert.ok((await wrapper.text()).includes(`${frontend.url}/my-info`));
  for (const { program } of [backend, frontend]) assert.equal(await program.stop('SIGTERM'), 0);

  [backend] = await startBoth(await resolveStack(t, { ...dotenv, PORTAL_MODE: 'serve' }));
  for (const key of [undefined, 'demo-admin']) await assert.rejects(callTool(backend, 'get_travel', {}, key), /401/);
  await writeFile(join(backend.folder, 'people.csv'), PEOPLE);
  await backend.exec('import', 'people', 'people.csv');
  const key = await backend.exec('key', 'create', '--employee', 'E1');
  assert.match(JSON.stringify(await callTool(backend, 'get_employee_info', {}, key)), /Odile Varga/);
  assert.match(await backend.exec('doctor'), /ok +Frontend at http:\/\/127\.0\.0\.1/);
});
