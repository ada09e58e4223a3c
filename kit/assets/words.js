/* global WORDS */
/* exported language, languageOf, setLanguage, inLanguage, say */

// The server defines `WORDS` from `kit/locales`, with each message that the script passes to `say` as a literal.

const PSEUDO_LOCALE = 'en-XA';
/** The language of the kit's own words. */
let language = 'en';

/**
 * The language that the kit has for a locale such as `de-AT`, or else English.
 * @param {string} locale
 */
function languageOf(locale) {
  const [base] = locale.toLowerCase().split(/[-_]/);
  if (locale === PSEUDO_LOCALE) return locale;
  return Object.hasOwn(WORDS.loading, base) ? base : 'en';
}

/** @param {string} locale */
function setLanguage(locale) {
  document.documentElement.lang = language = languageOf(locale);
  document.querySelector('.skeleton')?.setAttribute('aria-label', say('loading'));
}

/**
 * Picks the viewer's language. The pseudo-locale accents each letter, so that hard-coded text stands out.
 * @param {Translations} text
 */
function inLanguage(text) {
  return language === PSEUDO_LOCALE ? text.en.replace(/[a-z]/gi, '$&\u0301') : (text[language] ?? text.en);
}

/** @param {string} key */
function say(key) {
  return inLanguage(WORDS[key]);
}
