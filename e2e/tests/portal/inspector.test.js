import { test } from 'node:test';
import { screenshot } from '../../support/browser.js';
import { assertShows, assertShowsResultOf, MAIN_TOOLS, startSplitDemo } from '../../support/demo.js';
import { GUIDE_FACTS, startGuideCompany } from '../../support/guide.js';
import { startInspector } from '../../support/inspector.js';

test('the main views show their data in the official Inspector', async (t) => {
  const { backend, frontend } = await startSplitDemo(t);
  const inspect = await startInspector(t);
  for (const framed of [true, false]) {
    if (!framed) await frontend.stop();
    for (const tool of MAIN_TOOLS) {
      await t.test(`${tool}, ${framed ? "in the frontend's frame" : 'with the frontend stopped'}`, async (t) => {
        const view = await inspect(t, backend, tool, { framed });
        await assertShowsResultOf(view, backend, tool);
        if (framed) await screenshot(view.page(), `inspector-${tool}`);
      });
    }
  }
});

test("the admin guide's company shows the main views in the official Inspector", async (t) => {
  const server = await startGuideCompany(t);
  const inspect = await startInspector(t);
  for (const [tool, facts] of Object.entries(GUIDE_FACTS)) {
    await t.test(tool, async (t) => assertShows(await inspect(t, server, tool, { framed: true }), ...facts));
  }
});
