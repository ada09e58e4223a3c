/* global language, reveal, say, sentName, twinOf */
/* exported createNote, createDraftNote, placeNote, reportFailure, clearNotes */

let failuresReported = 0;

/**
 * A paragraph that the runtime adds to a view, with a button for each entry of `buttons`.
 * @param {string} className
 * @param {string} role
 * @param {string} textContent
 * @param {Record<string, () => unknown>} buttons
 */
function createNote(className, role, textContent, buttons = {}) {
  const note = Object.assign(document.createElement('p'), { className, role, textContent, lang: language });
  for (const [textContent, onclick] of Object.entries(buttons)) {
    const button = { type: 'button', className: 'quiet', textContent, onclick };
    note.append(Object.assign(document.createElement('button'), button));
  }
  return note;
}

/**
 * Holds typed text that has no field to be in, until the person discards it.
 * @param {string} text
 * @param {Record<string, () => unknown>} [buttons]
 */
function createDraftNote(text, buttons) {
  const note = createNote('draft', 'status', text, {
    ...buttons,
    [say('discard')]() {
      const holder = note.parentElement;
      note.remove();
      holder?.querySelector(/** @type {'input'} */ ('input:not([type=hidden])'))?.focus();
      holder?.dispatchEvent(new Event('input', { bubbles: true }));
    },
  });
  return note;
}

/**
 * Puts a note as near to a control as the view still allows.
 * @param {HTMLElement} root
 * @param {HTMLElement} note
 * @param {Element} control
 */
function placeNote(root, note, control) {
  // A refresh may have taken the control away, and its row with it.
  const row = control.closest('[data-item][id]');
  const anchor = twinOf(root, control) ?? (row && twinOf(root, row));
  const place = anchor?.closest('form,[data-item],section,footer,header,nav,li') ?? root;
  if (!anchor || !root.contains(anchor)) root.prepend(note);
  // A row does not wrap, so a note inside it would squeeze its controls.
  else if (place.matches('.row:not(li)')) place.after(note);
  else place.append(note);
  reveal(note);
  note.scrollIntoView({ block: 'nearest' });
}

/**
 * Shows a failure beside the field that it names, or else beside the control.
 * @param {HTMLElement} root
 * @param {Failure} failure
 * @param {HTMLElement} control
 * @param {(Field | HTMLButtonElement)[]} fields
 */
function reportFailure(root, failure, control, fields) {
  // The field may hold JSON, of which the failure names a part. A blank row has the same name as the next filled one.
  const isNamed = (/** @type {Field | HTMLButtonElement} */ it) => {
    return !it.matches('button,[type=hidden]') && `${failure.field}.`.startsWith(`${sentName(it, fields)}.`);
  };
  const candidates = fields.filter(isNamed);
  const named = candidates.find((it) => it.value) ?? candidates[0];
  const field = named && twinOf(root, named);
  const note = createNote('error', 'alert', failure.message, failure.remedies);
  note.id = `failure-${++failuresReported}`;
  note.lang = failure.language ?? language;
  if (!field) return placeNote(root, note, control);
  field.ariaInvalid = 'true';
  field.setAttribute('aria-describedby', note.id);
  (field.closest('.field') ?? field.parentElement)?.append(note);
  reveal(field);
  field.focus();
}

/**
 * Removes the failures and the question that an earlier click left.
 * @param {HTMLElement} root
 */
function clearNotes(root) {
  for (const note of root.querySelectorAll('.error[id^=failure-],.question')) note.remove();
  for (const field of root.querySelectorAll('[aria-invalid]')) {
    field.removeAttribute('aria-invalid');
    field.removeAttribute('aria-describedby');
  }
}
