// The kit's own words follow the viewer. The examples' templates are English, and say so.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertTexts, button, click } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { openInChat } from '../support/forms.js';
import { startExample } from '../support/server.js';
import { eventually } from '../support/wait.js';

const HOSTS = {
  'a German host, framed': { context: { locale: 'de-AT' } },
  'a German host, frameless': { context: { locale: 'de-AT' }, dialect: 'openai', framesBlocked: true },
  'a German browser, and a host that names no locale': { context: { locale: undefined }, browserLocale: 'de-DE' },
};

for (const [name, switches] of Object.entries(HOSTS)) {
  test(`the pager, a failure and the question are German, until the locale changes: ${name}`, async (t) => {
    const server = await startExample(t, 'support_hub');
    for (let at = 0; at < 26; at++) await callTool(server, 'create_ticket', { subject: `Ticket ${at}` });
    const screen = await openInChat(t, server, 'list_tickets', switches);
    const { view, widget } = screen;
    await assertTexts(view.locator('nav:lang(de) > *'), ['Seite 1 von 2', 'Weiter']);
    await click(button(view, 'Create'));
    await assertTexts(view.locator('[role=alert]:lang(de)'), ['Bitte ausfüllen.']);
    await view.getByLabel('Subject').fill('Drucker');
    await click(button(view, 'Weiter'));
    await assertTexts(view.locator('.question:lang(de) button'), ['Weiter bearbeiten', 'Verwerfen und fortfahren']);
    await assertTexts(view.locator('h1:lang(en)'), ['Support queue']);

    await widget.setContext({ locale: 'en-GB' });
    await assertTexts(view.locator('nav:lang(en) > *'), ['Page 1 of 2', 'Next']);
    await screen.assertValues({ subject: 'Drucker' });

    await widget.setContext({ locale: 'en-XA' });
    await eventually(async () => assert.doesNotMatch(await view.locator('nav').innerText(), /[a-z]{2}/i));
    await click(view.locator('nav button'));
    assert.doesNotMatch(await screen.question.innerText(), /[a-z]{2}/i);
  });
}

test('each message that a script says is in the Fluent files', () => {
  const textOf = (folder, ending) => {
    const url = new URL(`../../${folder}/`, import.meta.url);
    return readdirSync(url).filter((it) => it.endsWith(ending)).map((it) => readFileSync(new URL(it, url), 'utf8'));
  };
  const messages = textOf('kit/locales/en', '.ftl').join('\n');
  const scripts = [...textOf('kit/assets', '.js'), ...textOf('frontend/assets', '.js')].join('\n');
  const said = [...scripts.matchAll(/(?<!function )\bsay\((.*?)\)/g)].map(([, argument]) => argument);
  assert.ok(said.length > 0);
  assert.deepEqual(said.filter((it) => !new RegExp(`^${it.match(/^'(.*)'$/)?.[1]} = `, 'm').test(messages)), []);
});
