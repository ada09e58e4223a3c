// WCAG 2.2 AA in both themes, and no sideways scroll at 320 px, for every view.
import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { test } from 'node:test';
import { callTool } from '../../support/client.js';
import { daysAgo } from '../../support/demo.js';
import { openWidget } from '../../support/host.js';
import { assertPresentable, openEverySection } from '../../support/looks.js';
import { startPortal } from '../../support/server.js';
import { eventually } from '../../support/wait.js';

test('every view is presentable, inline and expanded, with its forms open', async (t) => {
  const server = await startPortal(t);
  const journey = { destination: 'Denver, CO', start: `${daysAgo(50)}T07:00`, end: `${daysAgo(48)}T20:00` };
  const lines = [
    { date: daysAgo(50), category: 'lodging', description: 'Hotel', amount: '410.00' },
    { date: daysAgo(50), category: 'mileage', description: 'To the airport', distance: '21' },
    { category: 'per_diem', ...journey },
  ];
  const draft = await callTool(server, 'save_claim', { title: 'Denver visit', lines });
  const { requests: [waiting] } = await callTool(server, 'get_approvals', {}, 'demo-finance');
  const cases = {
    'my-info': ['get_employee_info'],
    payroll: ['get_payroll'],
    payslip: ['get_payslip'],
    'pay-change': ['explain_pay_change'],
    documents: ['get_documents'],
    travel: ['get_travel'],
    estimate: ['estimate_trip', journey],
    request: ['get_request', { id: draft.id }],
    'request-to-decide': ['get_request', { id: waiting.id }, 'demo-finance'],
    approvals: ['get_approvals', {}, 'demo-manager'],
    repayments: ['get_repayments', {}, 'demo-finance'],
    expenses: ['find_expenses', {}, 'demo-finance'],
    handbook: ['search_handbook', { question: 'Can I carry days over?', keywords: ['carry over', 'paid time off'] }],
    'time-off': ['get_time_off'],
    team: ['get_team', {}, 'demo-manager'],
    chart: ['find_colleague', { chart_of: 'Hugo Ferreira' }],
    directory: ['find_colleague'],
  };
  const templates = await readdir(new URL('../../../frontend/templates/views', import.meta.url));
  // No model opens these two, so answers.test.js looks at them.
  const covered = ['home', 'policy', ...Object.keys(cases)].map((name) => `${name}.html`);
  assert.deepEqual(templates.filter((file) => !covered.includes(file)), [], 'A view has no case here.');

  for (const [name, [tool, input = {}, key]] of Object.entries(cases)) {
    await t.test(name, async (t) => {
      // Both routes show the same markup and style, and this one has a frame less for axe to load into.
      const widget = await openWidget(t, server, tool, { input, key, framesBlocked: true });
      const view = await widget.view();
      // The widget reads its view again by itself, and must get the same one.
      await eventually(() => assert.equal(widget.calls.length, 1));
      const [reread] = widget.calls;
      assert.deepEqual(await callTool(server, reread.name, reread.input, key), widget.result.structuredContent);
      await openEverySection(view);
      await assertPresentable(widget, name);
      await widget.setContext({ displayMode: 'fullscreen' });
      await view.locator('#view.expanded').waitFor();
      await assertPresentable(widget, `${name}-expanded`);
    });
  }
});
