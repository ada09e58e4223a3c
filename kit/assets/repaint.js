/* global fieldsOf, isEdited */
/* exported keyOf, twinOf, rescueFocus, noteUnfinished */

/**
 * Names a control in a way that outlives a re-render.
 * @param {Element} element
 */
function keyOf(element) {
  const [form, details] = [element.closest('form'), element.closest('details')];
  const own = ['id', 'name', 'href', 'data-tool', 'data-set', 'data-mode', 'data-ask'];
  return JSON.stringify([
    element.tagName,
    own.map((name) => element.getAttribute(name)),
    element.matches('button,[type=checkbox],[type=radio]') && element.getAttribute('value'),
    details?.id || details?.children[0]?.textContent,
    form?.dataset.tool,
    // The forms of a list differ only in the record that their first hidden field names.
    form?.getAttribute('id') ?? form?.querySelector('[type=hidden]')?.getAttribute('value'),
  ]);
}

/**
 * The element itself, or the one that a re-render put in its place.
 * @template {Element} T
 * @param {HTMLElement} root
 * @param {T} element
 * @returns {T | undefined}
 */
function twinOf(root, element) {
  if (element.isConnected) return element;
  const key = keyOf(element);
  return /** @type {T | undefined} */ ([...root.querySelectorAll(element.tagName)].find((it) => keyOf(it) === key));
}

/**
 * Keeps a keyboard user in the view when the control that had focus is hidden or gone.
 * @param {HTMLElement} root
 * @param {Element | undefined} control
 * @param {boolean} preventScroll False for a new view, which is read from the top.
 */
function rescueFocus(root, control, preventScroll = true) {
  const heading = root.querySelector('h1');
  if (!heading || (control !== heading && control?.getClientRects().length)) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll });
}

/**
 * Notes edited fields, waiting drafts, open sections and focus before `root` is re-rendered.
 * @param {HTMLElement} root
 * @param {Map<Field, string>} taken Values that the server has taken. Their fields start afresh unless edited since.
 * @returns {(isSameView: boolean) => void} Puts them back.
 */
function noteUnfinished(root, taken) {
  const edited = fieldsOf(root).filter((it) => taken.get(it) !== it.value && !it.dataset.tool && isEdited(it));
  const opened = [...root.querySelectorAll('details[open]')].filter((it) => !fieldsOf(it).some((at) => taken.has(at)));
  const drafts = [...root.querySelectorAll('form>.draft')];
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const hasFocus = root.contains(focused);
  const { selectionStart, selectionEnd } = focused ?? {};
  return (isSameView) => {
    /** @type {(element: Element) => any} */
    const find = (element) => (isSameView ? twinOf(root, element) : undefined);
    for (const field of /** @type {HTMLInputElement[]} */ (edited)) {
      const { files, value, checked } = field;
      // A script cannot read text that the browser finds malformed, so the field that holds it is kept whole.
      if (field.validity.badInput) find(field)?.replaceWith(field);
      else Object.assign(find(field) ?? {}, files ? { files } : { value, checked });
    }
    for (const note of drafts) find(/** @type {Element} */ (note.parentElement))?.append(note);
    for (const details of opened) find(details)?.setAttribute('open', '');
    if (!hasFocus) return;
    const twin = find(focused);
    twin?.focus({ preventScroll: true });
    if (typeof selectionStart === 'number') twin?.setSelectionRange(selectionStart, selectionEnd);
    rescueFocus(root, twin, isSameView);
  };
}
