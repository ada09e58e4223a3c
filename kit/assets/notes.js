/* global sentName, twinOf */
/* exported createNote, reportFailure, clearFailures */

let failuresReported = 0;

/**
 * A paragraph that the runtime adds to a view, with a button for each entry of `buttons`.
 * @param {Partial<HTMLElement>} properties
 * @param {Record<string, () => unknown>} buttons
 */
function createNote(properties, buttons = {}) {
  const note = Object.assign(document.createElement('p'), properties);
  for (const [textContent, onclick] of Object.entries(buttons)) {
    const button = { type: 'button', className: 'quiet', textContent, onclick };
    note.append(Object.assign(document.createElement('button'), button));
  }
  return note;
}

/**
 * Shows a failure beside the field that it names, or else as near to the control as the view still allows.
 * @param {HTMLElement} root
 * @param {Failure} failure
 * @param {HTMLElement} control
 * @param {(Field | HTMLButtonElement)[]} fields
 */
function reportFailure(root, failure, control, fields) {
  const named = fields.find((it) => sentName(it, fields) === failure.field && !it.matches('button,[type=hidden]'));
  const field = named && twinOf(root, named);
  const textContent = field || !failure.field ? failure.message : `${failure.field}: ${failure.message}`;
  const note = createNote({ className: 'error', id: `failure-${++failuresReported}`, role: 'alert', textContent });
  if (field) {
    field.ariaInvalid = 'true';
    field.setAttribute('aria-describedby', note.id);
    (field.closest('.field') ?? field.parentElement)?.append(note);
    field.closest('details')?.setAttribute('open', '');
    field.focus();
    return;
  }
  // A refresh may have taken the control away, and its row with it.
  const row = control.closest('[data-item][id]');
  const anchor = twinOf(root, control) ?? (row && twinOf(root, row));
  const place = anchor?.closest('form,[data-item],section,footer,header') ?? root;
  if (!anchor) root.prepend(note);
  // A row does not wrap, so a note inside it would squeeze its controls.
  else if (place.matches('.row:not(li)')) place.after(note);
  else place.append(note);
  note.scrollIntoView({ block: 'nearest' });
}

/** @param {HTMLElement} root */
function clearFailures(root) {
  for (const note of root.querySelectorAll('.error[id^=failure-]')) note.remove();
  for (const field of root.querySelectorAll('[aria-invalid]')) {
    field.removeAttribute('aria-invalid');
    field.removeAttribute('aria-describedby');
  }
}
