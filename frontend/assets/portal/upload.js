/* global clickGuard, createNote, editsOf, element, locale, localise, post, refreshPart, say */
/* exported uploadImports */

/**
 * Works the admin page's upload.
 * @param {HTMLFormElement} form
 * @returns {() => HTMLElement[]} What is unsaved.
 */
function uploadImports(form) {
  const report = element('report');
  const apply = /** @type {HTMLButtonElement} */ (element('apply'));
  /** @param {string} text A note says its own language, which the report's may not be. */
  const tell = (text) => report.replaceChildren(createNote('', 'status', text));
  let changes = 0;
  let changesImported = -1;
  // Only what has been previewed can be imported, and the form can change while its preview is under way.
  const reset = () => {
    changes++;
    apply.disabled = true;
    for (const group of form.querySelectorAll('fieldset')) {
      group.hidden = group.disabled = group.dataset.kind !== new FormData(form).get('kind');
    }
  };
  reset();
  form.onchange = reset;
  form.onreset = () => setTimeout(reset);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const body = new FormData(form, event.submitter);
    const changesSent = changes;
    apply.disabled = true;
    tell(say('reading-file'));
    const { error, html, refused, status } = await post('/portal/admin/import', body);
    clickGuard.during(() => {
      // A file cannot be stored, so this page has to stay open while the person signs in.
      if (error) tell(status === 401 ? say('signed-out-of-upload') : error);
      else report.innerHTML = html;
      localise(report, locale);
    });
    apply.disabled = Boolean(error) || refused || !body.has('dry_run') || changes !== changesSent;
    if (body.has('dry_run')) return;
    if (!error && !refused) changesImported = changesSent;
    await refreshPart('#runs');
  };
  return () => (changes !== changesImported && editsOf(form).length ? [form] : []);
}
