/* global fieldsOf */
/* exported formKeyOf, keyOf, twinOf, reveal, rescueFocus, notePlace */

/**
 * Names a form in a way that outlives a re-render. The forms of a list differ in the record that they name.
 * @param {HTMLFormElement | null} form
 */
function formKeyOf(form) {
  const record = form?.getAttribute('id') ?? form?.querySelector('[type=hidden]')?.getAttribute('value');
  return [form?.dataset.tool, record].join();
}

/**
 * Names a control in a way that outlives a re-render.
 * @param {Element} element
 */
function keyOf(element) {
  const details = element.closest('details');
  const own = ['id', 'name', 'href', 'data-tool', 'data-set', 'data-mode', 'data-ask', 'data-without'];
  const attributes = own.map((name) => element.getAttribute(name));
  return JSON.stringify([
    element.tagName,
    attributes,
    element.matches('button,[type=checkbox],[type=radio]') && element.getAttribute('value'),
    element.matches('button') && !attributes.some(Boolean) && element.textContent,
    details?.id || [details?.children[0]?.textContent, details?.querySelector('[value]')?.getAttribute('value')],
    element.closest('[data-item]')?.id,
    formKeyOf(element.closest('form')),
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
 * Opens every `<details>` around an element.
 * @param {Element | null} element
 */
function reveal(element) {
  for (; element; element = element.parentElement) if (element.matches('details')) element.setAttribute('open', '');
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
 * Notes the open sections and the focus before `root` is re-rendered. A section whose form was saved closes.
 * @param {HTMLElement} root
 * @param {Saved} saved
 * @returns {(isSameView: boolean) => void} Puts them back.
 */
function notePlace(root, { values }) {
  const opened = [...root.querySelectorAll('details[open]')].filter((it) => !fieldsOf(it).some((at) => values.has(at)));
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const hasFocus = root.contains(focused);
  const { value, selectionStart, selectionEnd } = focused ?? {};
  return (isSameView) => {
    /** @type {(element: Element) => any} */
    const find = (element) => (isSameView ? twinOf(root, element) : undefined);
    for (const details of opened) find(details)?.setAttribute('open', '');
    if (!hasFocus) return;
    let twin = find(focused);
    // Rows have moved, and the next keystroke would edit another one.
    if (/\.\d/.test(focused.name) && twin?.value !== value) twin = undefined;
    twin?.focus({ preventScroll: true });
    if (typeof selectionStart === 'number') twin?.setSelectionRange(selectionStart, selectionEnd);
    rescueFocus(root, twin, isSameView);
  };
}
