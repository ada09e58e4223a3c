import { button, click, openPage } from './browser.js';

/** A page of `/portal`, signed in with a new key of this employee's. `server` is from `startCompany`. */
export async function visit(t, server, id, path) {
  const page = await openPage(t);
  await page.goto(`${server.url}/portal${path}`);
  await page.getByLabel('Your key').fill(await server.run('key', 'create', '--employee', id));
  await button(page, 'Sign in').click();
  await button(page, 'Sign out').waitFor();
  return page;
}

/** Gives the path of the file that a click downloads. */
export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), click(control)]);
  return file.path();
}

/** Fills in the first visible field that has each of these labels. */
export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    await scope.getByLabel(label, { exact: true }).filter({ visible: true }).first().fill(value);
  }
}

/** Drops a file on the admin page, and waits for its preview. */
export async function drop(page, name, content) {
  await page.locator('[name=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  await page.locator('.decide').waitFor();
  await page.locator('#progress').waitFor({ state: 'hidden' });
}

/** Applies the import that the admin page previews. */
export async function applyImport(page) {
  await click(button(page, 'Import'));
  await page.locator('.outcome-note').waitFor();
}
