/* global localise, fieldsOf, isEdited, readFields, resetField, anticipate */
/* global keyOf, rescueFocus, noteUnfinished, createNote, reportFailure, clearFailures */
/* exported mountView */

/**
 * Shows views in `root` and works their controls. It knows nothing of hosts or of how HTML is fetched.
 * @param {HTMLElement} root
 * @param {Actions} actions
 * @param {(shown: Shown) => Promise<string>} render
 * @returns {MountedView}
 */
function mountView(root, actions, render) {
  /** @type {ViewContext} */
  let context = {};
  /** @type {Json} */
  let state = {};
  let paints = 0;
  // Calls run one at a time, so that an earlier answer never replaces a later one.
  let queue = Promise.resolve();
  const underWay = new Set();
  /** @returns {Batch} */
  const newBatch = () => ({ waiting: 0, taken: new Map(), reports: new Map() });
  let batch = newBatch();

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

  function applyState() {
    root.dataset.displayMode = context.displayMode ?? 'inline';
    root.classList.toggle('expanded', context.displayMode === 'fullscreen' || state.expanded === true);
    /** @param {string} [pair] */
    const holds = (pair = '') => {
      const [key, values] = pair.split('=');
      return values.split('|').includes(state[key] ?? '');
    };
    for (const element of all('[data-when]')) element.hidden = !holds(element.dataset.when);
    for (const element of all('[data-set]')) element.ariaPressed = String(holds(element.dataset.set));
  }

  /** @param {Json} change */
  function remember(change) {
    state = { ...state, ...change };
    applyState();
    actions.saveState(state);
  }

  /**
   * @param {Shown} shown
   * @param {Batch} answered The calls that this result ends.
   * @returns {Promise<void>}
   */
  async function show(shown, answered = newBatch()) {
    const paint = ++paints;
    const html = shown.html ?? (await render(shown).catch((/** @type {Error} */ error) => error));
    if (paint === paints) {
      root.removeAttribute('aria-busy');
      if (typeof html !== 'string') return offerRetry(html.message, () => show(shown, answered));
      const restore = noteUnfinished(root, answered.taken);
      const isSameView = shown.view === root.dataset.view;
      root.innerHTML = html;
      root.dataset.view = shown.view;
      localise(root, context.locale);
      applyState();
      restore(isSameView);
    }
    for (const report of answered.reports.values()) report();
  }

  /**
   * Says that a call worked though its result could not be rendered. The style sheet hides the outdated view
   * behind this note, so that nobody sends its form again.
   * @param {string} reason
   * @param {() => unknown} retry
   */
  function offerRetry(reason, retry) {
    const hasFocus = root.contains(document.activeElement);
    const textContent = `That worked, but the result could not be shown.\n${reason}`;
    const note = createNote({ className: 'empty unshown', role: 'status', textContent }, { 'Show the result': retry });
    root.querySelector('.unshown')?.remove();
    root.prepend(note);
    if (hasFocus) note.querySelector('button')?.focus();
  }

  /** Paints only the last answer of overlapping calls: an earlier one would wipe the later optimistic changes. */
  async function finishCall() {
    if (--batch.waiting) return;
    const answered = batch;
    batch = newBatch();
    if (answered.shown) await show(answered.shown, answered);
    else for (const report of answered.reports.values()) report();
    if (batch.waiting) return;
    for (const control of all('[aria-busy]')) control.removeAttribute('aria-busy');
    underWay.clear();
  }

  /**
   * @param {HTMLElement} control The element with `data-tool`.
   * @param {(Field | HTMLButtonElement)[]} fields
   * @param {HTMLFormElement} [form] The form that this submits.
   */
  async function callTool(control, fields, form) {
    const tool = control.dataset.tool ?? '';
    const input = await readFields(fields).catch((failure) => {
      clearFailures(root);
      reportFailure(root, failure, control, fields);
    });
    if (!input) return;
    const key = tool + JSON.stringify(input);
    // A field shows its change at once, so each change must reach the server.
    if (underWay.has(key) && !control.matches('[data-repeat],input,select')) return;
    underWay.add(key);
    clearFailures(root);
    control.ariaBusy = 'true';
    const undo = anticipate(root, control, input);
    rescueFocus(root, control);
    const sent = form && !undo ? fieldsOf(form).map((field) => ({ field, value: field.value })) : [];
    batch.waiting++;
    queue = queue.then(async () => {
      /** @type {Outcome} */
      const { shown, failure } = await actions.call(tool, input).catch(({ message }) => ({ failure: { message } }));
      batch.shown = shown ?? batch.shown;
      if (failure) {
        undo?.();
        if (!form) resetField(/** @type {Field} */ (control));
        batch.reports.set(keyOf(control) + failure.message, () => reportFailure(root, failure, control, fields));
      } else if (shown) {
        for (const { field, value } of sent) batch.taken.set(field, value);
      }
      await finishCall();
    });
  }

  /**
   * The fields that a submit button sends: its form's, less untouched optional groups and any that it drops.
   * @param {HTMLButtonElement} button
   * @param {HTMLFormElement} form
   */
  function sentBy(button, form) {
    const isSent = (/** @type {Field} */ field) => {
      const group = field.closest('[data-optional]');
      return !field.dataset.tool && !field.name.startsWith(`${button.dataset.without}.`) &&
        (!group || fieldsOf(group).some(isEdited));
    };
    return [...fieldsOf(form).filter(isSent), button];
  }

  /**
   * @param {string} mode
   * @param {HTMLElement} button
   */
  async function setMode(mode, button) {
    const granted = await actions.setMode(mode);
    if (granted) context.displayMode = granted;
    // Where the host has no fullscreen, the view opens in place.
    remember({ expanded: mode === 'fullscreen' && granted !== mode });
    rescueFocus(root, button);
  }

  // Clicks and not `submit`, which a sandbox without `allow-forms` never fires. Enter in a field clicks too.
  root.addEventListener('click', (event) => {
    const target = /** @type {Element} */ (event.target);
    const box = target.closest('label')?.control ?? target;
    if (event.detail > 1 && box.matches('[type=checkbox][data-tool]')) event.preventDefault();
    const control = target.closest('button,a[href]');
    if (!control) return;
    event.preventDefault();
    if (control.matches('a')) return void actions.openLink(/** @type {HTMLAnchorElement} */ (control).href);
    const button = /** @type {HTMLButtonElement} */ (control);
    const { tool, mode, ask, set, repeat } = button.dataset;
    if (event.detail > 1 && repeat === undefined) return;
    const form = button.type === 'submit' ? button.form : null;
    if (set) remember(Object.fromEntries([set.split('=')]));
    if (mode) setMode(mode, button);
    else if (ask) actions.ask(ask);
    else if (form && !set) callTool(tool ? button : form, sentBy(button, form), form);
    else if (tool) callTool(button, [button]);
  });

  root.addEventListener('change', (event) => {
    const field = /** @type {Field} */ (event.target);
    const hidden = field.form ? fieldsOf(field.form).filter((it) => it.type === 'hidden') : [];
    if (field.dataset.tool) callTool(field, [...hidden, field]);
  });

  /** @param {string} message */
  function fail(message) {
    paints++;
    root.removeAttribute('aria-busy');
    root.replaceChildren(createNote({ className: 'empty', role: 'alert', textContent: message }));
  }

  return {
    fail,
    show,
    setContext(next) {
      const style = document.documentElement.style;
      // The view's own state wins over the host's, which may echo an earlier one.
      state = { ...next.state, ...state };
      context = { ...context, ...next };
      if (context.theme) style.colorScheme = context.theme;
      for (const [name, value] of Object.entries(next.variables ?? {})) {
        if (name.startsWith('--')) style.setProperty(name, value);
      }
      for (const [side, size] of Object.entries(next.safeArea ?? {})) style.setProperty(`--safe-${side}`, `${size}px`);
      localise(root, context.locale);
      applyState();
    },
  };
}
