/* global createDraftNote, fieldsOf, isEdited, resetForm, say, twinOf */
/* exported anticipate */

/**
 * Shows what a control's `data-optimistic` expects of the call, before the answer is in.
 * @param {HTMLElement} root
 * @param {HTMLElement} control The element with `data-tool`.
 * @param {Json} input
 * @returns {(() => void) | undefined} Takes the change back.
 */
function anticipate(root, control, input) {
  const [kind, name] = (control.dataset.optimistic ?? '').split(':');
  const item = /** @type {HTMLElement | null} */ (control.closest('[data-item]'));
  if (kind === 'toggle' && item) {
    item.classList.toggle(name);
    return () => item.classList.toggle(name);
  }
  if (kind === 'remove' && item) {
    // Not `hidden`, which `data-when` sets afresh whenever the state or the context changes.
    item.style.display = 'none';
    return () => (item.style.display = '');
  }
  const template = kind === 'add' && /** @type {HTMLTemplateElement} */ (root.querySelector(`template#${name}`));
  if (!template) return undefined;
  const added = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
  for (const slot of added.querySelectorAll('[data-field]')) {
    slot.textContent = input[slot.getAttribute('data-field') ?? ''] ?? '';
  }
  template.after(added);
  const draft = takeDraft(control);
  return () => {
    added.remove();
    returnDraft(root, control, draft);
  };
}

/**
 * Empties a form, and gives what the user had entered in it.
 * @param {HTMLElement} form
 * @returns {Draft}
 */
function takeDraft(form) {
  const draft = fieldsOf(form).filter(isEdited).map((/** @type {AnyField} */ field) => {
    const { value, checked, files } = field;
    return { field, entry: files ? {} : { value, checked } };
  });
  if (form.matches('form')) resetForm(form);
  return draft;
}

/**
 * Puts a refused draft back in its form. If the form holds other text by now, the draft waits in a note.
 * @param {HTMLElement} root
 * @param {HTMLElement} sender
 * @param {Draft} draft
 */
function returnDraft(root, sender, draft) {
  const form = twinOf(root, sender);
  if (!form || !draft.length) return;
  if (!fieldsOf(form).some(isEdited)) {
    for (const { field, entry } of draft) Object.assign(twinOf(root, field) ?? {}, entry);
    return;
  }
  const note = createDraftNote(`${say('not-saved')} ${draft.map(({ entry }) => entry.value).join(' ')}`, {
    [say('edit')]() {
      const displaced = takeDraft(twinOf(root, form) ?? form);
      note.remove();
      twinOf(root, draft[0].field)?.focus();
      returnDraft(root, form, draft);
      returnDraft(root, form, displaced);
    },
  });
  form.append(note);
}
