// What a view's controls do between a click and its answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { holdCalls, openWidget } from '../support/host.js';
import { assertPresentable } from '../support/looks.js';
import { startExample } from '../support/server.js';
import { assertListed, assertOpenCount, assertStored, startTodo } from '../support/todo.js';
import { eventually } from '../support/wait.js';

async function openTodo(t, switches) {
  const server = await startTodo(t, ['Milk', 'Tea']);
  const widget = await openWidget(t, server, 'list_todos', switches);
  return { server, widget, view: await widget.view() };
}

const box = (view, name) => view.getByRole('checkbox', { name });

for (const framesBlocked of [false, true]) {
  const route = framesBlocked ? 'frameless' : 'framed';

  test(`optimistic updates show at once and roll back on failure: ${route}`, async (t) => {
    const { view, widget } = await openTodo(t, { framesBlocked });
    const answer = holdCalls(widget);
    const refuse = async (message) => {
      answer(message);
      await assertTexts(view.getByRole('alert'), [message]);
      await assertListed(view, ['Milk', 'Tea']);
    };
    await view.getByLabel('New item').fill('Jam');
    await click(button(view, 'Add'));
    await assertListed(view, ['Jam', 'Milk', 'Tea']);
    await refuse('Not added.');
    assert.equal(await view.getByLabel('New item').inputValue(), 'Jam');

    await click(box(view, 'Milk'));
    await assertTexts(view.locator('.done span'), ['Milk']);
    await refuse('Not ticked.');
    await assertTexts(view.locator('.done span'), []);
    assert.equal(await box(view, 'Milk').isChecked(), false);

    await click(button(view, 'Delete Tea'));
    await widget.setContext({ theme: 'dark' });
    await view.locator('html[style*=dark]').waitFor();
    await assertListed(view, ['Milk']);
    await refuse('Not deleted.');
  });

  test(`half-typed text, focus and the caret survive a re-render: ${route}`, async (t) => {
    const { view, widget } = await openTodo(t, { framesBlocked });
    const answer = holdCalls(widget);
    await click(box(view, 'Milk'));
    await view.getByLabel('New item').pressSequentially('Jm');
    await widget.page.keyboard.press('ArrowLeft');
    answer();
    await assertOpenCount(view, 1);
    await widget.page.keyboard.type('a');
    assert.equal(await view.getByLabel('New item').inputValue(), 'Jam');
  });
}

test('overlapping calls keep their optimistic changes, and a failure among them stays in sight', async (t) => {
  const { view, widget, server } = await openTodo(t);
  const answer = holdCalls(widget);
  await click(box(view, 'Milk'));
  await view.getByLabel('New item').fill('Jam');
  await click(button(view, 'Add'));
  await click(button(view, 'Delete Tea'));
  answer();
  await eventually(() => assert.equal(widget.calls.at(-1).name, 'add_todo_item'));
  await assertListed(view, ['Jam', 'Milk']);
  answer('Not added.');
  answer();
  await assertOpenCount(view, 0);
  await assertListed(view, ['Milk']);
  await assertTexts(view.getByRole('alert'), ['Not added.']);
  assert.equal(await view.getByLabel('New item').inputValue(), 'Jam');
  await assertStored(server, { Milk: true });
});

test('of several adds that fail, each keeps its text and its message', async (t) => {
  const { view, widget, server } = await openTodo(t);
  const field = view.getByLabel('New item');
  const answer = holdCalls(widget);
  for (const title of ['Jam', 'Rye', 'Oil']) {
    await field.fill(title);
    await field.press('Enter');
    await view.getByText(title).waitFor();
  }
  for (const message of ['No jam.', 'The server is busy.', 'The server is busy.']) answer(message);
  await assertTexts(view.getByRole('alert'), ['The server is busy.', 'No jam.']);
  assert.equal(await field.inputValue(), 'Jam');
  await assertPresentable(widget, 'drafts');

  const draft = (title) => view.locator('.draft', { hasText: `Not saved: ${title}` });
  await click(button(draft('Rye'), 'Edit'));
  await click(button(draft('Oil'), 'Discard'));
  await field.press('Enter');
  answer();
  await assertOpenCount(view, 3);
  await click(button(draft('Jam'), 'Edit'));
  await field.press('Enter');
  answer();
  await assertOpenCount(view, 4);
  await assertTexts(view.locator('.draft'), []);
  await assertStored(server, { Jam: false, Rye: false, Milk: false, Tea: false });
});

test('a stale tick leaves a finished item finished, and an item that is gone leaves the list', async (t) => {
  const { view, server } = await openTodo(t);
  const [milk, tea] = (await callTool(server, 'list_todos')).todoList.todos;
  await callTool(server, 'toggle_todo_item', { todoId: milk.id });
  await click(box(view, 'Milk'));
  await assertOpenCount(view, 1);
  await assertStored(server, { Milk: true, Tea: false });

  await callTool(server, 'delete_todo_item', { todoId: tea.id });
  await click(box(view, 'Tea'));
  await assertTexts(view.getByRole('alert'), ['That item is gone.']);
  await assertListed(view, ['Milk']);
});

test('a double click acts once, even when the answer comes between its two clicks', async (t) => {
  const { view, widget, server } = await openTodo(t);
  const { mouse } = widget.page;
  async function slowDoubleClick(target, openAfterwards) {
    await click(target);
    await assertOpenCount(view, openAfterwards);
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
  }
  await slowDoubleClick(button(view, 'Delete Milk'), 1);
  await slowDoubleClick(box(view, 'Tea'), 0);
  await slowDoubleClick(view.getByText('Tea', { exact: true }), 1);
  await view.getByLabel('New item').fill('Jam');
  await click(button(view, 'Add'), { clickCount: 2 });
  await assertOpenCount(view, 2);
  await assertStored(server, { Jam: false, Tea: false });
  assert.equal(widget.calls.filter((it) => it.name !== 'list_todos').length, 4);
});

test('a control marked data-repeat counts every click', async (t) => {
  const widget = await openWidget(t, await startExample(t, 'counter'), 'get_counter');
  const view = await widget.view();
  const answer = holdCalls(widget);
  await click(button(view, 'Add one'), { clickCount: 3 });
  for (let call = 0; call < 3; call++) answer();
  await assertTexts(view.locator('.figure'), ['3']);
});

test('the keyboard works without allow-forms, and focus stays in the view', async (t) => {
  const { view, server } = await openTodo(t, { allowForms: false, nullOrigin: true });
  await view.getByLabel('New item').fill('Jam');
  await view.getByLabel('New item').press('Enter');
  await assertOpenCount(view, 3);
  await button(view, 'Delete Tea').press('Enter');
  await assertOpenCount(view, 2);
  await assertTexts(view.locator(':focus'), ['My List']);
  await assertStored(server, { Jam: false, Milk: false });
});

test('focus stays with its own record among forms that look alike', async (t) => {
  const server = await startExample(t, 'support_hub');
  for (const [at, subject] of ['First', 'Second'].entries()) {
    await callTool(server, 'create_ticket', { subject });
    await callTool(server, 'triage_ticket', { id: at + 1, priority: 'low', assignee: 'Ana' });
  }
  const widget = await openWidget(t, server, 'list_tickets');
  const view = await widget.view();
  const answer = holdCalls(widget);
  const first = view.getByRole('listitem').filter({ hasText: 'First' });
  await click(button(first, 'Mark waiting'));
  await button(first, 'Mark resolved').focus();
  answer();
  await button(first, 'Mark open').waitFor();
  await assertTexts(first.locator(':focus'), ['Mark resolved']);
});
