/* global createDraftNote, createNote, fieldsOf, formKeyOf, isEdited, reveal, say */
/* exported editsOf, noteTyping, restoreTyping */

// Carries what was typed from one rendering of a form to the next. A field named `lines.2.amount` may belong to
// another line by then, so typing follows what the server had put in its row, and never the row's number.

const ROW_PATH = /^(.+?)\.\d+\b/;

/**
 * The fields in which something waits to be submitted. One with a tool of its own is sent as soon as it changes.
 * @param {ParentNode} form
 */
function editsOf(form) {
  return fieldsOf(form).filter((field) => !field.dataset.tool && isEdited(field));
}

/**
 * What the server put in a field.
 * @param {AnyField} field
 */
function servedValue({ options, defaultValue, defaultChecked }) {
  return options ? [...options].find((option) => option.defaultSelected)?.value : [defaultValue, defaultChecked];
}

/**
 * Describes each field by what the server put in its row. A field outside any list is a row of its own.
 * @param {HTMLFormElement} form
 */
function slotsOf(form) {
  /** @type {Map<string, AnyField[]>} */
  const rows = new Map();
  for (const field of fieldsOf(form)) {
    const path = field.name.match(ROW_PATH)?.[0] ?? field.name;
    rows.set(path, [...(rows.get(path) ?? []), field]);
  }
  /** @type {Json} */
  const timesSeen = {};
  return [...rows.values()].flatMap((row) => {
    const served = JSON.stringify(row.map((field) => [field.name.replace(ROW_PATH, '$1'), servedValue(field)]));
    timesSeen[served] = (timesSeen[served] ?? 0) + 1;
    return row.map((field, at) => ({ field, row, slot: [served, timesSeen[served], at].join() }));
  });
}

/** @param {HTMLFormElement} form */
function servedForm(form) {
  return JSON.stringify(fieldsOf(form).map((field) => [field.name, servedValue(field)]));
}

/**
 * An edit in words, to be shown if its field has gone. The row's first value says which row it was.
 * @param {AnyField} field
 * @param {AnyField[]} row
 */
function describeEdit(field, row) {
  const first = row.find((it) => it.type === 'text');
  const label = field.ariaLabel ?? [...(field.labels?.[0]?.childNodes ?? [])].map((node) => node.nodeValue).join('');
  const shown = field.options?.[field.selectedIndex ?? 0].text ?? field.value;
  const value = /checkbox|radio/.test(field.type) ? '☐☑'[Number(field.checked)] : shown;
  return `${(first !== field && first?.defaultValue) || ''} ${label.trim()} “${value}”`.trim();
}

/**
 * Notes the edits and the waiting drafts of each form. The result survives JSON, less what only an element can hold.
 * @param {HTMLElement} root
 * @param {Saved} saved
 * @param {(form: HTMLFormElement) => boolean} writes
 * @returns {Typing[]}
 */
function noteTyping(root, saved, writes) {
  const forms = [...root.querySelectorAll('form')].flatMap((form) => {
    /** @type {AnyField[]} */
    const unsaved = editsOf(form).filter((field) => saved.values.get(field) !== field.value);
    if (!unsaved.length) return [];
    const edits = slotsOf(form).filter(({ field }) => unsaved.includes(field)).map(({ field, row, slot }) => {
      const { name, value, checked, files, validity } = field;
      const text = describeEdit(field, row);
      // A script cannot set a file, or read text that the browser finds malformed, so such a field is kept whole.
      return files || validity.badInput ? { name, slot, text, field } : { name, slot, text, entry: { value, checked } };
    });
    return {
      form: formKeyOf(form),
      edits,
      served: servedForm(form),
      writes: writes(form),
      isOwnChange: saved.forms.has(form),
      wasWarned: Boolean(form.querySelector('.changed')),
    };
  });
  const drafts = [...root.querySelectorAll('.draft')].map((note) => {
    return { form: formKeyOf(note.closest('form')), edits: [], draft: note.firstChild?.nodeValue ?? '', note };
  });
  return [...forms, ...drafts];
}

/**
 * Puts typing back. An edit whose field was changed or removed elsewhere is shown beside the form instead, so that
 * saving can neither overwrite that change nor bring the row back.
 * @param {HTMLElement} root
 * @param {Typing} typing
 * @param {boolean} [reveals] Opens the sections that it goes into.
 */
function restoreTyping(root, { form: key, edits, served, writes, isOwnChange, wasWarned, draft, note }, reveals) {
  const form = [...root.querySelectorAll('form')].find((it) => formKeyOf(it) === key);
  const slots = form ? slotsOf(form) : [];
  const isChanged = form && writes && !isOwnChange && served !== servedForm(form);
  const unplaced = edits.filter(({ name, slot, entry, field }) => {
    const goesByName = (isOwnChange || !writes) && !ROW_PATH.test(name);
    const match = slots.find((it) => it.slot === slot) ?? slots.find((it) => goesByName && it.field.name === name);
    const twin = match?.field;
    if (twin && entry) Object.assign(twin, entry);
    else if (twin && field?.nodeType) twin.replaceWith(Object.assign(field, { name: twin.name }));
    else return writes;
    if (isChanged || reveals) reveal(field ?? twin);
  });
  if (isChanged || wasWarned) form?.prepend(createNote('changed', 'status', say('changed-elsewhere')));
  const text = draft ?? (unplaced.length && `${say('not-saved')} ${unplaced.map((edit) => edit.text).join(', ')}`);
  if (!text) return;
  const shown = note?.nodeType ? note : createDraftNote(text);
  if (form) form.append(shown);
  else root.prepend(shown);
  if (!draft || reveals) reveal(shown);
}
