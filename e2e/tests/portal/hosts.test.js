// The main views and the trip form, whatever the host does to the frame or the result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { button, click } from '../../support/browser.js';
import { callTool } from '../../support/client.js';
import { assertShows, assertShowsResultOf, daysAgo, MAIN_TOOLS } from '../../support/demo.js';
import { openWidget } from '../../support/host.js';
import { startPortal } from '../../support/server.js';
import { eventually } from '../../support/wait.js';

const HOSTS = {
  'the frame is blocked': { framed: false, framesBlocked: true },
  'the origin is null': { framed: true, nullOrigin: true, allowForms: false },
  'the result is late': { framed: true, late: true },
  'the result is stripped': { framed: true, stripped: true },
  'the host is window.openai': { framed: true, dialect: 'openai' },
  'window.openai blocks the frame': { framed: false, dialect: 'openai', framesBlocked: true },
};

async function assertHeightSettles(widget, view) {
  await eventually(async () => {
    const height = await view.locator('#view').evaluate((it) => Math.ceil(it.getBoundingClientRect().height));
    assert.equal(widget.heights.at(-1), height);
  });
  const reports = widget.heights.length;
  await sleep(300);
  assert.equal(widget.heights.length, reports, `Still reporting: ${widget.heights}`);
}

/** A result that changes nothing is not painted, but like every result it makes the widget read its view again. */
async function assertPushArrives(widget) {
  const calls = widget.calls.length;
  await widget.push();
  await eventually(() => assert.equal(widget.calls.length, calls + 1));
}

async function assertSavesTrip(view, server) {
  const [tooEarly, start, end] = [-8, -10, -12].map((days) => daysAgo(days));
  await click(view.getByText('New trip'));
  const form = view.locator('#new-trip');
  await form.getByLabel('Destination').fill('Portland, OR');
  await form.getByLabel('Purpose').fill('Site <b>survey</b>');
  await form.getByLabel('Leaving').fill(start);
  await form.getByLabel('Returning').fill(tooEarly);
  await click(button(form, 'Save trip'));
  await form.locator('label', { hasText: 'Returning' }).getByRole('alert').waitFor();
  await form.locator('[name=end][aria-invalid=true]:focus').waitFor();

  await form.getByLabel('Returning').fill(end);
  await click(button(form, 'Save trip'));
  await assertShows(view, 'Portland, OR', 'Site <b>survey</b>', 'Draft');
  const { requests } = await callTool(server, 'get_travel');
  const saved = requests.filter((it) => it.title === 'Portland, OR').map((it) => [it.start, it.end]);
  assert.deepEqual(saved, [[start, end]]);
}

for (const [name, { framed, ...switches }] of Object.entries(HOSTS)) {
  test(`when ${name}`, async (t) => {
    const server = await startPortal(t);
    for (const tool of MAIN_TOOLS) {
      await t.test(`${tool} works and its height settles`, async (t) => {
        const widget = await openWidget(t, server, tool, switches);
        const view = await widget.view({ framed });
        if (switches.late) await assertPushArrives(widget);
        await assertShowsResultOf(view, server, tool);
        if (tool === 'get_travel') await assertSavesTrip(view, server);
        await assertHeightSettles(widget, view);
      });
    }
  });
}
