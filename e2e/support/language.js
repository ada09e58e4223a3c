import assert from 'node:assert/strict';

/** Every text that a person can see or hear in a frame, less amounts and dates, which the browser spells. */
export function textsOf(view) {
  return view.evaluate(() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) {
      const { parentElement, data } = walker.currentNode;
      if (!parentElement.closest('script,style,noscript,time,data,code')) texts.push(data);
    }
    for (const name of ['aria-label', 'placeholder', 'title', 'alt']) {
      texts.push(...[...document.querySelectorAll(`[${name}]`)].map((it) => it.getAttribute(name)));
    }
    return texts.map((text) => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
  });
}

/** The words of `texts` that have only plain letters, less those that occur in `data`. */
function plainWords(texts, data) {
  const words = (text) => text.match(/[\p{L}\p{M}]+/gu) ?? [];
  const known = new Set(words(data.toLowerCase()));
  return [...new Set(texts.flatMap(words))].filter((it) => /^[a-z]{3,}$/i.test(it) && !known.has(it.toLowerCase()));
}

/** Under the pseudo-locale each message is accented, so a plain word is either one of `data` or hard-coded. */
export async function assertNothingHardCoded(view, data = '') {
  assert.deepEqual(plainWords(await textsOf(view), data), []);
}

/** Words that any English screen has some of, and that are not German too. */
const ENGLISH = /\b(the|and|your?|of|to|for|with|from|is|are|not|this|save|edit|submit|page|next|show|sign|loading)\b/i;

export async function assertGerman(view) {
  assert.deepEqual((await textsOf(view)).filter((text) => ENGLISH.test(text)), []);
  const languages = await view.locator('html, [lang]:not(:empty)').evaluateAll((all) => all.map((it) => it.lang));
  assert.deepEqual([...new Set(languages.map((it) => it.split('-')[0]))], ['de']);
}
