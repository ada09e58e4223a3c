// From the host's pushing a result to the browser's next frame with it, in `/preview` on loopback.
import { launchChromium } from '../support/chromium.js';
import { eventually } from '../support/wait.js';
import { callOverMcp, figure, median, newDatabase, printTable, serve } from './harness.js';

const PUSHES = 31;
/** A view is not painted again when its markup is the same, so each push differs in something that it shows. */
const VISIBLE_CHANGES = {
  get_employee_info: (_, text) => ({ name: text }),
  get_payroll: ({ payslip }, text) => ({ payslip: { ...payslip, net: text } }),
  get_travel: ({ requests: [first, ...rest] }, text) => ({ requests: [{ ...first, title: text }, ...rest] }),
};

async function measure(page, server, tool, frames) {
  await page.goto(`${server.url}/preview?entry=${tool}&frames=${frames}`);
  const view = await eventually(async () => {
    for (const frame of page.frames()) if (await frame.locator('#view[data-view]').isVisible()) return frame;
    throw new Error('No view was rendered.');
  });
  if (view.url().startsWith('http') !== (frames === 'allowed')) throw new Error('The view took the other route.');
  const { data } = await callOverMcp(server, 'demo-employee', tool);
  const times = [];
  for (let push = 0; push < PUSHES; push++) {
    await view.evaluate(() => {
      const now = () => performance.timeOrigin + performance.now();
      window.painted = new Promise((resolve) =>
        new MutationObserver((_, observer) => {
          const inserted = now();
          observer.disconnect();
          // A task queued from the frame's callback runs once that frame is drawn.
          requestAnimationFrame(() => setTimeout(() => resolve([inserted, now()])));
        }).observe(document.getElementById('view'), { childList: true }),
      );
    });
    const structuredContent = { ...data, ...VISIBLE_CHANGES[tool](data, String(push)) };
    const pushed = await page.evaluate(
      (params) => {
        const message = { jsonrpc: '2.0', method: 'ui/notifications/tool-result', params };
        document.querySelector('#chat iframe').contentWindow.postMessage(message, '*');
        return performance.timeOrigin + performance.now();
      },
      { structuredContent },
    );
    await page.waitForTimeout(60 + (push % 17));
    times.push((await view.evaluate(() => window.painted)).map((moment) => moment - pushed));
  }
  return [0, 1].map((at) => figure(median(times.map((pair) => pair[at])), 1));
}

export async function run() {
  const [server, browser] = [await serve(newDatabase('paint'), 'demo'), await launchChromium()];
  const [page, rows] = [await browser.newPage({ viewport: { width: 1200, height: 1000 } }), []];
  for (const tool of ['get_employee_info', 'get_payroll', 'get_travel']) {
    rows.push([
      tool,
      ...(await measure(page, server, tool, 'allowed')),
      ...(await measure(page, server, tool, 'blocked')),
    ]);
  }
  await browser.close();
  await server.stop();
  printTable(
    ['Result to, ms', 'Framed: in the page', 'Framed: painted', 'Frameless: in the page', 'Frameless: painted'],
    rows,
  );
}
