// The wrapper's half of the widget guard, against a host that plays the server's half.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../support/browser.js';
import { openWidget } from '../support/host.js';
import { assertListed, assertOpenCount, assertStored, startTodo } from '../support/todo.js';

const REFUSAL = 'Do this in the widget, or at /portal.';

const REPLY_SHAPES = {
  standard: (result) => result,
  'with meta and no isError': ({ content, structuredContent, _meta }) => {
    return { result: content[0].text, structuredContent, meta: _meta };
  },
};

/** Refuses deletions that lack `guard.accepted`, and answers `get_widget_pass` with `guard.issued`. */
async function openGuarded(t, switches, reshape = REPLY_SHAPES.standard) {
  const server = await startTodo(t, ['Milk', 'Tea', 'Jam', 'Rye']);
  const widget = await openWidget(t, server, 'list_todos', switches);
  const guard = { issued: 'secret-1', accepted: 'secret-1' };
  const reply = (text, rest) => reshape({ content: [{ type: 'text', text }], ...rest });
  widget.intercept = async (name, forward, { widget_pass: pass, ...input }) => {
    if (name === 'get_widget_pass') return reply('Issued.', { _meta: { 'app/pass': guard.issued } });
    if (name !== 'delete_todo_item' || pass === guard.accepted) return reshape(await forward(input));
    return reply(REFUSAL, { isError: true, _meta: { 'app/error': { code: 'widget_only', error: REFUSAL } } });
  };
  /** The calls since the last look, each with its pass. */
  const takeCalls = () => widget.calls.splice(0).filter(({ name }) => name !== 'list_todos')
    .map(({ name, input }) => [name, input.widget_pass].join(' ').trim());
  return { server, widget, guard, takeCalls, view: await widget.view({ framed: !switches.framesBlocked }) };
}

const HOSTS = [
  [{ dialect: 'mcp-app' }, 'standard'],
  [{ dialect: 'openai', framesBlocked: true }, 'standard'],
  [{ dialect: 'openai' }, 'with meta and no isError'],
];

for (const [switches, shape] of HOSTS) {
  test(`a pass is fetched once, sent where needed, and renewed: ${switches.dialect}, ${shape}`, async (t) => {
    const { view, widget, server, guard, takeCalls } = await openGuarded(t, switches, REPLY_SHAPES[shape]);
    await widget.page.frame('wrapper').evaluate(() => {
      const { postMessage } = MessagePort.prototype;
      window.sentToFrame = [];
      MessagePort.prototype.postMessage = function (message) {
        window.sentToFrame.push(message);
        postMessage.call(this, message);
      };
    });
    await click(button(view, 'Delete Milk'));
    await assertOpenCount(view, 3);
    assert.deepEqual(takeCalls(), ['delete_todo_item', 'get_widget_pass', 'delete_todo_item secret-1']);

    await click(button(view, 'Delete Tea'));
    await assertOpenCount(view, 2);
    await click(view.getByRole('checkbox', { name: 'Rye' }));
    await assertOpenCount(view, 1);
    assert.deepEqual(takeCalls(), ['delete_todo_item secret-1', 'toggle_todo_item']);

    guard.issued = guard.accepted = 'secret-2';
    await click(button(view, 'Delete Jam'));
    await assertOpenCount(view, 0);
    assert.deepEqual(takeCalls(), ['delete_todo_item secret-1', 'get_widget_pass', 'delete_todo_item secret-2']);
    await assertStored(server, { Rye: true });

    const sentToFrame = await widget.page.frame('wrapper').evaluate(() => window.sentToFrame);
    assert.equal(sentToFrame.length > 0, !switches.framesBlocked);
    assert.match(widget.modelContext.at(-1).text, /delete_todo_item/);
    assert.doesNotMatch(JSON.stringify([sentToFrame, widget.state, widget.modelContext]), /secret/);
  });
}

test('the refusal is shown when the pass is refused too, or none comes', async (t) => {
  const { view, guard, takeCalls } = await openGuarded(t, {});
  const assertRefused = async (title, calls) => {
    await click(button(view, `Delete ${title}`));
    await assertTexts(view.getByRole('listitem').filter({ hasText: title }).getByRole('alert'), [REFUSAL]);
    await assertListed(view, ['Milk', 'Tea', 'Jam', 'Rye']);
    assert.deepEqual(takeCalls(), calls);
  };
  guard.issued = undefined;
  await assertRefused('Milk', ['delete_todo_item', 'get_widget_pass']);
  guard.issued = 'wrong';
  await assertRefused('Tea', ['delete_todo_item', 'get_widget_pass', 'delete_todo_item wrong']);
});
