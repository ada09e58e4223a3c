// The median time of every tool, one call at a time, in a small company and a large one.
import { idOf, keyOf, load, managerOf, spread } from './company.js';
import { callOverMcp, command, figure, median, newDatabase, post, printTable, serve } from './harness.js';

/** Employees, and claims that are there before the first call. */
const SIZES = [
  [500, 100],
  [50_000, 100_000],
];
const PEOPLE = 25;
const ROUNDS = 4;
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8/5+hHgAHggJ/PchI7wAAAABJRU5ErkJggg==';
const CLAIM = {
  title: 'Site visit',
  lines: [{ date: '2026-12-01', category: 'ground', description: 'Taxi', amount: '20' }],
};
const TRIP = { destination: 'Denver', purpose: 'Site visit', start: '2027-02-01', end: '2027-02-03' };

const click = ({ id, revision }) => ({ id, revision, decision: 'approve' });

/** Calls each tool at least once, as one employee, their manager and finance. */
async function oneOfEach(call, { employee, manager, finance }) {
  const { name } = await call(employee, 'get_employee_info');
  await call(employee, 'find_colleague', { query: name });
  await call(employee, 'find_colleague', { query: 'engineer' }, 'find_colleague (a common word)');
  const payroll = await call(employee, 'get_payroll');
  await call(employee, 'render_view', { view: 'payroll', data: payroll });
  await call(employee, 'get_download_link', { kind: 'payslip', id: (await call(employee, 'get_payslip')).id });
  await call(employee, 'explain_pay_change');
  await call(employee, 'get_travel');
  await call(employee, 'estimate_trip', { destination: 'standard', start: '2027-02-01', end: '2027-02-03' });
  await call(employee, 'save_trip', TRIP);
  await call(employee, 'withdraw_request', { id: (await call(employee, 'update_my_info', { phone: '1' })).id });
  const { id } = await call(employee, 'save_claim', CLAIM);
  const { claim } = await call(employee, 'attach_receipt', { id, upload: { name: 'taxi', base64: PNG } });
  await call(employee, 'remove_receipt', { id, receipt_id: claim.receipts[0].id });
  const halfway = await call(manager, 'decide_request', click(await call(employee, 'submit_request', { id })));
  await call(manager, 'set_delegate');
  await call(finance, 'get_approvals');
  await call(finance, 'get_request', { id });
  await call(finance, 'decide_in_queue', click(halfway));
  await call(finance, 'get_repayments');
  await call(finance, 'mark_batch_paid', { number: (await call(finance, 'create_batch')).batches[0].number });
  return payroll;
}

/** Copies one real claim, since the tools would take minutes. All wait for finance but the owner's. */
function multiply(database, id, count, owner) {
  database.sql(`WITH RECURSIVE copies (n) AS
      (SELECT 2001 UNION ALL SELECT n + 1 FROM copies WHERE n < 2000 + ${count})
    INSERT INTO requests (id, number, kind, employee_id, title, status, revision, total, currency, flags,
      is_unflagged, steps, approvers, last_approver, waiting_on, waiting_since, updated_at)
    SELECT 'C-' || n, n, kind, CASE WHEN n % 5 = 0 THEN '${owner}' ELSE employee_id END, title,
      CASE WHEN n % 5 = 0 THEN 'paid' ELSE status END, revision, total, currency, flags, is_unflagged, steps,
      approvers, last_approver, CASE WHEN n % 5 = 0 THEN NULL ELSE waiting_on END, waiting_since, updated_at
    FROM copies, requests WHERE id = '${id}';
    INSERT INTO claims (request_id, is_trip_approved, findings, mentions, submission_order, is_out_of_batch)
    SELECT id, 0, '[]', '[]', number, 0 FROM requests WHERE number > 2000;
    INSERT INTO claim_lines (request_id, position, employee_id, date, last_date, category, description, total,
      duplicate_key, entry, working)
    SELECT copy.id, position, copy.employee_id, '2025-06-02', '2025-06-02', category, description, line.total,
      duplicate_key, entry, working
    FROM requests AS copy, claim_lines AS line WHERE number > 2000 AND request_id = '${id}';
    INSERT INTO request_events SELECT copy.id, position, day, event.kind, decider_id, facts, comment
    FROM requests AS copy, request_events AS event WHERE number > 2000 AND request_id = '${id}';`);
}

async function measure([size, claims], postgres) {
  const database = newDatabase(`scale_${size}`, postgres);
  load(database, size);
  command(database, 'role', 'grant', idOf(1), 'finance');
  const [finance, numbers] = [keyOf(database, 1), spread(size, PEOPLE)];
  const casts = numbers.map((it) => ({
    employee: keyOf(database, it),
    manager: keyOf(database, managerOf(it)),
    finance,
  }));
  const server = await serve(database);
  const transports = {
    MCP: (key, tool, input) => callOverMcp(server, key, tool, input),
    async REST(key, tool, input = {}) {
      const { milliseconds, body } = await post(`${server.url}/tools/${tool}`, input, { 'x-api-key': key });
      return { milliseconds, data: body };
    },
  };
  const plain = async (...values) => (await transports.REST(...values)).data;
  const bystander = keyOf(database, 12);
  const submitted = await plain(bystander, 'submit_request', { id: (await plain(bystander, 'save_claim', CLAIM)).id });
  await plain(keyOf(database, managerOf(12)), 'decide_request', click(submitted));
  multiply(database, submitted.id, claims, idOf(numbers[0]));
  // Autovacuum would have done this by the time that a real database grew so large.
  if (database.isPostgres) database.sql('VACUUM ANALYZE;');

  const times = {};
  const keep = (label, name, milliseconds) => ((times[label] ??= {})[name] ??= []).push(milliseconds);
  for (let round = 0; round < ROUNDS; round++) {
    for (const cast of casts) {
      for (const [name, transport] of Object.entries(transports)) {
        const call = async (key, tool, input, label = tool) => {
          const { milliseconds, data } = await transport(key, tool, input);
          keep(label, name, milliseconds);
          return data;
        };
        const payroll = await oneOfEach(call, cast);
        await call(casts[0].employee, 'get_travel', {}, 'get_travel (a fifth of all claims)');
        keep('render route', name, (await post(`${server.frontendUrl}/render/payroll`, payroll)).milliseconds);
      }
    }
  }
  await server.stop();
  return times;
}

export async function run() {
  for (const postgres of [undefined, ...[process.env.TEST_POSTGRES_URL].filter(Boolean)]) {
    const [small, large] = [await measure(SIZES[0], postgres), await measure(SIZES[1], postgres)];
    const rows = Object.keys(small).map((label) => {
      const times = ['MCP', 'REST'].flatMap((name) => [small, large].map((it) => median(it[label][name])));
      return [
        label,
        ...times.map((time) => figure(time, 2)),
        figure(Math.max(times[1] / times[0], times[3] / times[2]), 1),
      ];
    });
    const header = ['MCP 500', 'MCP 50,000', 'REST 500', 'REST 50,000', 'Worse ratio'];
    printTable([`${postgres ? 'PostgreSQL' : 'SQLite'}, ms`, ...header], rows);
  }
}
