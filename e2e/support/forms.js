// The one way in which tests put a form through what people do to it: a second click, a reload, Back, a second tab
// and a reopened chat. A `Screen` is a widget or a page of /portal, so one test can run on both.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { click, findView, openPage } from './browser.js';
import { openWidget } from './host.js';
import { eventually } from './wait.js';

/** Long enough for a call that a stray click would have made to reach the server. */
const STRAY_CALL_WAIT = 300;

class Screen {
  /** `view` is the frame that shows the view. */
  constructor(page, view) {
    Object.assign(this, { page, view });
  }

  /** Opens a `<details>`, unless it is open, and gives it. */
  async unfold(selector) {
    const details = this.view.locator(selector);
    if (!(await details.evaluate((it) => it.open))) await click(details.locator('> summary'));
    return details;
  }

  /**
   * Clicks `control`, waits for `changed`, and clicks again without moving. `clickCount` is 2 for a double click,
   * and 1 for a second click that came too late to count as one. Gives the text of the control that it fell on.
   */
  async clickTwice(control, changed, { clickCount = 1, position } = {}) {
    await control.scrollIntoViewIfNeeded();
    await click(control, { position });
    await changed();
    await this.view.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const fellOn = (event) => (window.fellOn = event.target.closest('button,summary,a,label')?.innerText.trim());
      window.fellOn = undefined;
      addEventListener('pointerdown', fellOn, { capture: true, once: true });
    });
    await this.page.mouse.down({ clickCount });
    await this.page.mouse.up({ clickCount });
    await sleep(STRAY_CALL_WAIT);
    return this.view.evaluate(() => window.fellOn);
  }

  /** The same with Enter. */
  async enterTwice(control, changed) {
    await control.press('Enter');
    await changed();
    await this.page.keyboard.press('Enter');
    await sleep(STRAY_CALL_WAIT);
  }

  /** A headless browser never hides a tab, so this sends the event that coming back to one would. */
  async comeBackIntoView() {
    for (const frame of this.page.frames()) {
      await frame.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    }
  }

  get question() {
    return this.view.getByRole('alertdialog');
  }

  /** Answers the question about unsaved typing, in whichever language it was asked. */
  keepEditing = () => click(this.question.getByRole('button').first());
  discardAndContinue = () => click(this.question.getByRole('button').last());

  /** Waits until the fields with these names hold these values, whether they are in sight or not. */
  assertValues(expected) {
    return eventually(async () => {
      const read = (names) => names.map((name) => [name, document.querySelector(`[name="${name}"]`)?.value]);
      assert.deepEqual(Object.fromEntries(await this.view.evaluate(read, Object.keys(expected))), expected);
    });
  }
}

class WidgetScreen extends Screen {
  static async open(t, server, tool, switches) {
    const widget = await openWidget(t, server, tool, switches);
    const screen = new WidgetScreen(widget.page, await widget.view());
    const openAgain = (more) => WidgetScreen.open(t, server, tool, { ...switches, ...more });
    return Object.assign(screen, { widget, openAgain });
  }

  /** The conversation opened again, or in a second tab: the host replays the first result, and keeps no state. */
  reopen = () => this.openAgain({ result: this.widget.result });
  secondTab = this.reopen;
}

class PageScreen extends Screen {
  constructor(page) {
    super(page, page.mainFrame());
  }

  async #after(step) {
    await step;
    await this.page.locator('main:not(#view), #view[data-view]').waitFor();
    return this;
  }

  reload = () => this.#after(this.page.reload());
  back = () => this.#after(this.page.goBack());
  forward = () => this.#after(this.page.goForward());
  expireSession = () => this.page.context().clearCookies();

  /** Works the sign-in page, which must be on show. */
  async signIn(key) {
    await this.page.locator('[name=key]').fill(key);
    await this.page.locator('[name=key]').press('Enter');
    await this.page.locator('#csrf').waitFor();
  }

  /** The same address in a second tab of the same browser. */
  async secondTab() {
    const page = await this.page.context().newPage();
    await page.goto(this.page.url());
    return new PageScreen(page);
  }

  assertAddress(expected) {
    return eventually(() => assert.equal(this.page.url().replace(/^\w+:\/\/[^/]+/, ''), expected));
  }
}

/** Shows a tool's widget. `switches` are those of `openWidget`. */
export const openInChat = WidgetScreen.open;

/** Signs in to /portal with a key, and shows `address`. `options` are the browser's. */
export async function openInPortal(t, server, address, key, options) {
  const page = await openPage(t, options);
  const screen = new PageScreen(page);
  await page.goto(server.url + address);
  await screen.signIn(key);
  if (await page.locator('#view').count()) await findView(page);
  return screen;
}
