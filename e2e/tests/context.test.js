// What a view honours of its host: state, theme, safe area, display mode and height.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertTexts, button, click } from '../support/browser.js';
import { openWidget } from '../support/host.js';
import { assertListed, assertOpenCount, startTodo } from '../support/todo.js';
import { eventually } from '../support/wait.js';

function assertStyle(locator, name, expected) {
  const read = () => locator.evaluate((element, name) => getComputedStyle(element)[name], name);
  return eventually(async () => assert.equal(await read(), expected));
}

for (const switches of [{ dialect: 'mcp-app' }, { dialect: 'openai', framesBlocked: true }]) {
  const { dialect } = switches;

  test(`a reopened conversation has its widget state and the widget's own writes: ${dialect}`, async (t) => {
    const server = await startTodo(t, ['Milk', 'Tea']);
    const widget = await openWidget(t, server, 'list_todos', switches);
    const view = await widget.view();
    await click(view.getByRole('checkbox', { name: 'Milk' }));
    await assertOpenCount(view, 1);
    await click(button(view, 'Done'));
    await eventually(() => assert.equal(widget.state.show, 'done'));

    const { state, result } = widget;
    const reopened = await openWidget(t, server, 'list_todos', { ...switches, state, result });
    await assertListed(await reopened.view(), ['Milk']);
  });

  test(`the model is told of each write, out of the user's sight: ${dialect}`, async (t) => {
    const widget = await openWidget(t, await startTodo(t, ['Milk', 'Tea']), 'list_todos', switches);
    const view = await widget.view();
    await click(view.getByRole('checkbox', { name: 'Milk' }));
    await assertOpenCount(view, 1);
    await click(button(view, 'Delete Tea'));
    await assertOpenCount(view, 0);
    await click(button(view, 'Done'));
    await eventually(() => assert.equal(widget.state.show, 'done'));
    const { text, annotations } = widget.modelContext.at(-1);
    assert.deepEqual(text.split('\n'), [
      'The user called toggle_todo_item in the widget. 1 of 2 todos are open.',
      'The user called delete_todo_item in the widget. 0 of 1 todos are open.',
    ]);
    if (dialect === 'mcp-app') assert.deepEqual(annotations, { audience: ['assistant'] });
    else assert.equal(await widget.page.frame('wrapper').evaluate(() => window.openai.widgetState.modelContent), text);
  });

  test(`theme, safe area, picture in picture and fullscreen are honoured: ${dialect}`, async (t) => {
    const widget = await openWidget(t, await startTodo(t, ['Milk']), 'list_todos', switches);
    const view = await widget.view();
    const modeButtons = view.locator('header button');
    await click(button(view, 'Expand'));
    await assertTexts(modeButtons, ['Collapse']);
    await widget.setContext({ theme: 'dark' });
    await assertStyle(view.locator('html'), 'colorScheme', 'dark');
    await assertTexts(modeButtons, ['Collapse']);
    await click(button(view, 'Collapse'));
    await click(button(view, 'Float'));
    await assertTexts(modeButtons, ['Expand']);
    assert.deepEqual(widget.modes, ['fullscreen', 'inline', 'pip']);

    const root = view.locator('#view');
    const padding = await root.evaluate((it) => parseFloat(getComputedStyle(it).paddingBottom));
    await widget.setContext({ safeArea: { top: 0, right: 0, bottom: 34, left: 0 } });
    await assertStyle(root, 'paddingBottom', `${padding + 34}px`);
    await widget.setContext({ displayMode: 'inline' });
    await assertTexts(modeButtons, ['Float', 'Expand']);
  });

  test(`height follows the content, settles, and keeps to the maximum: ${dialect}`, async (t) => {
    const server = await startTodo(t, ['Milk', 'Tea', 'Jam']);
    const widget = await openWidget(t, server, 'list_todos', { ...switches, width: 320 });
    const view = await widget.view();
    const fittedHeight = () => eventually(async () => {
      const height = await view.locator('#view').evaluate((it) => Math.ceil(it.getBoundingClientRect().height));
      assert.equal(widget.heights.at(-1), height);
      return height;
    });
    const before = await fittedHeight();
    await click(button(view, 'Delete Tea'));
    await assertOpenCount(view, 2);
    assert.ok((await fittedHeight()) < before);
    const reports = widget.heights.length;
    await sleep(500);
    assert.equal(widget.heights.length, reports);
    await widget.setContext({ maxHeight: 120 });
    await eventually(() => assert.equal(widget.heights.at(-1), 120));
  });
}

test("a view takes the host's colours, and expands in place where fullscreen is refused", async (t) => {
  const context = { variables: { '--color-text-primary': 'rgb(1, 2, 3)' } };
  const widget = await openWidget(t, await startTodo(t), 'list_todos', { grantsModes: false, context });
  const view = await widget.view();
  await assertStyle(view.locator('h1'), 'color', 'rgb(1, 2, 3)');
  await click(button(view, 'Expand'));
  await assertTexts(view.locator('header button'), ['Collapse']);
});
