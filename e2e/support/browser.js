import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after } from 'node:test';
import { launchChromium } from './chromium.js';
import { eventually } from './wait.js';

let launched;
after(async () => (await launched)?.close());

/** A fresh page in the test file's one browser. An uncaught error in any of its frames or tabs fails the test. */
export async function openPage(t, options) {
  launched ??= launchChromium();
  const context = await (await launched).newContext({ viewport: { width: 1200, height: 900 }, ...options });
  const errors = [];
  context.on('weberror', (it) => errors.push(it.error().stack ?? it.error().message));
  context.setDefaultTimeout(15_000);
  t.after(async () => {
    await context.close();
    // Hooks stop at the first that throws, so this one waits behind those that end processes.
    t.after(() => assert.deepEqual(errors, []));
  });
  return context.newPage();
}

/** Waits for a rendered view, however deeply it is framed, and gives the frame that shows it. */
export function findView(page, { framed } = {}) {
  return eventually(async () => {
    for (const frame of page.frames()) {
      if (!(await frame.locator('#view[data-view]').isVisible())) continue;
      if (framed === undefined || framed === (await isFramed(frame))) return frame;
    }
    throw new Error(`No view was rendered (framed: ${framed ?? 'either'}).`);
  });
}

/** Whether a view is in the frontend's page, and not in the wrapper itself. */
export const isFramed = async (view) => (await view.locator('#stage').count()) === 0;

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/**
 * Clicks a control inside a frame, and again only if it got no click event. Chromium aims a click by what it last
 * drew, so one made while a frame changes size can land on the page around it, which Playwright takes for success.
 * The kit also stops a click on a control that has only just slid under the pointer.
 */
export async function click(control, options) {
  for (let attempt = 0; attempt < 5; attempt++) {
    const heard = await control.evaluateHandle(({ ownerDocument }) => {
      const heard = { click: false };
      // Any control counts, because a re-render may replace this one. Playwright itself stops a click on another.
      const note = ({ target }) => (heard.click ||= target.closest('button,a,summary,label,input') !== null);
      ownerDocument.addEventListener('click', note, { capture: true, once: true });
      return heard;
    });
    await control.click(options);
    // The click may have removed the frame.
    if (await heard.evaluate((it) => it.click).catch(() => true)) return;
  }
  assert.fail(`No click reached ${control}.`);
}

/** Waits until the visible matches of `locator` have exactly these texts. */
export function assertTexts(locator, expected) {
  return eventually(async () => assert.deepEqual(await locator.filter({ visible: true }).allInnerTexts(), expected));
}

/** Saves a picture of a page or a locator in `e2e/output`. */
export function screenshot(subject, name) {
  return subject.screenshot({ path: join(import.meta.dirname, '../output', `${name}.png`), fullPage: true });
}
