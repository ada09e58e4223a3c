/* global allowLeaving, askBeforeDropping, clickGuard, editsOf, element, keepTypingFor, locale, localise, main,
   mayLeaveUntil, person, refreshPart, setLanguage, showViews, storage, whenBackInView, workImports */

// Guards the ways out of a page, and starts whichever part the page needs.

const LEAVING_CONTROLS = 'a[href], form[method=post] button:not([type=button])';
const EDITING_FORMS = 'form[data-edits]';

/**
 * Asks before a link or a plain form takes the person away from what they typed.
 * @param {() => HTMLElement[]} unsaved
 */
function guardLeaving(unsaved) {
  document.addEventListener('click', (event) => {
    const control = /** @type {Element} */ (event.target).closest(LEAVING_CONTROLS);
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!control || opensElsewhere || !unsaved().length || control.closest(EDITING_FORMS)) return;
    if (control.matches('[href^=mailto],[href^=tel],[download]')) return void allowLeaving();
    event.preventDefault();
    event.stopPropagation();
    askBeforeDropping(main, control, unsaved(), () => /** @type {HTMLElement} */ (control).click());
  }, true);
  // Only the browser can ask before its tab is closed.
  addEventListener('beforeunload', (event) => {
    if (unsaved().length && Date.now() > mayLeaveUntil) event.preventDefault();
  });
}

/** Sends a plain form once, however often it is clicked while the next page is on its way. */
function guardPlainForms() {
  /** @type {EventTarget | null} */
  let sent = null;
  addEventListener('submit', (event) => {
    if (event.defaultPrevented || /** @type {HTMLFormElement} */ (event.target).method === 'get') return;
    if (event.target === sent) return event.preventDefault();
    sent = event.target;
    if (event.submitter === element('csrf')) keepTypingFor(undefined);
  });
  // Escape stops a page from loading, and then the form may be sent again.
  addEventListener('keyup', ({ key }) => key === 'Escape' && (sent = null));
  addEventListener('pageshow', () => (sent = null));
  addEventListener('pagehide', () => storage.write('aim', clickGuard.lastAim()));
  const earlierAim = storage.read('aim');
  storage.write('aim');
  if (earlierAim) clickGuard.resume(earlierAim);
}

setLanguage(locale);
if (person) keepTypingFor(person);
localise(document, locale);
const dropZone = document.getElementById('import');
const editingForms = /** @type {HTMLFormElement[]} */ ([...document.querySelectorAll(EDITING_FORMS)]);
if (main.id === 'view') {
  guardLeaving(showViews());
} else if (dropZone) {
  workImports(dropZone);
  whenBackInView(() => Promise.all(['#status', '#runs'].map((part) => refreshPart(part))));
} else if (editingForms.length) {
  for (const form of editingForms) form.onsubmit = allowLeaving;
  guardLeaving(() => editingForms.filter((form) => editsOf(form).length));
} else {
  whenBackInView(() => refreshPart('main'));
}
guardPlainForms();
