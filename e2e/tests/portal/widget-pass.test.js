// The widget pass from end to end: a token from a real sign-in, the real server, and the test host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auth } from '@modelcontextprotocol/client';
import { button, click, openPage } from '../../support/browser.js';
import { connect } from '../../support/client.js';
import { PAY, startTeam } from '../../support/company.js';
import { openInChat } from '../../support/forms.js';
import { startOAuthStore } from '../../support/oauth.js';
import { signInAtProvider, startProvider } from '../../support/provider.js';
import { eventually } from '../../support/wait.js';

async function signInAsChat(t, server, email) {
  const store = await startOAuthStore(t);
  const serverUrl = new URL('/mcp', server.url);
  await auth(store, { serverUrl });
  const page = await openPage(t);
  await page.goto(store.held.signInUrl);
  await button(page, 'Continue').click();
  await signInAtProvider(page, email);
  await page.waitForURL(`${store.redirectUrl}?*`);
  const { code, iss } = Object.fromEntries(new URL(page.url()).searchParams);
  await auth(store, { serverUrl, authorizationCode: code, iss });
  return store.held.tokens.access_token;
}

for (const switches of [{ dialect: 'mcp-app' }, { dialect: 'openai', framesBlocked: true }]) {
  test(`a widget approves and downloads with a token that a model cannot: ${switches.dialect}`, async (t) => {
    const provider = await startProvider(t);
    const team = await startTeam(t, provider.env);
    provider.register(team.url);
    await team.load('pay', PAY, '--release');
    const { id } = await team.submit('ada', { Taxi: '20' });
    const key = await signInAsChat(t, team, 'noor@example.com');

    const model = await connect(t, team, { key });
    const { revision } = await team.as('noor')('get_request', { id });
    const refused = await model.callTool({ name: 'decide_in_queue', arguments: { id, revision, decision: 'approve' } });
    assert.equal(refused._meta['app/error'].code, 'widget_only');

    const queue = await openInChat(t, team, 'get_approvals', { ...switches, key });
    await click(button(queue.view, 'Approve'));
    await queue.view.locator('[data-item]').waitFor({ state: 'detached' });
    assert.deepEqual((await team.as('fia')('get_approvals')).requests.map((it) => it.id), [id]);
    const pass = queue.widget.calls.at(-1).input.widget_pass;
    assert.ok(pass);
    assert.ok(!JSON.stringify([queue.widget.modelContext, queue.widget.state]).includes(pass));

    const { view, widget } = await openInChat(t, team, 'get_payslip', { ...switches, key });
    await click(button(view, 'Download'));
    await eventually(() => assert.equal(widget.links.length, 1));
    assert.match(await (await fetch(widget.links[0])).text(), /^%PDF-/);
    const { name, input: { widget_pass: sent, ...input } } = widget.calls.at(-1);
    assert.equal(sent, pass);
    assert.equal((await model.callTool({ name, arguments: input }))._meta['app/error'].code, 'widget_only');
  });
}
