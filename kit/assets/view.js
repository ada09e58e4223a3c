/* global localise, say, setLanguage, fieldsOf, isEdited, readFields, resetField, anticipate, clickGuard */
/* global keyOf, twinOf, rescueFocus, notePlace, editsOf, noteTyping, restoreTyping, askBeforeDropping */
/* global createNote, reportFailure, clearNotes */
/* exported mountView */

/**
 * Shows views in `root` and works their controls. It knows nothing of hosts or of how HTML is fetched.
 * @param {HTMLElement} root
 * @param {Actions} actions
 * @param {(shown: Shown, locale: string) => Promise<string | undefined>} render
 * @param {ViewListener} [listener]
 * @returns {MountedView}
 */
function mountView(root, actions, render, listener) {
  /** @type {ViewContext} */
  let context = {};
  /** @type {Json} */
  let state = {};
  let paints = 0;
  /** @type {Shown | undefined} */
  let latest;
  let paintedHtml = '';
  /** @type {Typing[]} What was typed elsewhere, for the next paint to put back. */
  const adopted = [];
  // Calls run one at a time, so that an earlier answer never replaces a later one.
  let queue = Promise.resolve();
  const underWay = new Set();
  /** @returns {Batch} */
  const newBatch = () => ({ waiting: 0, reports: new Map() });
  let batch = newBatch();
  /** @type {Saved} */
  const saved = { values: new Map(), forms: new Set() };

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

  /** @param {HTMLElement} element A form or a control. */
  const writes = (element) => !context.reads?.includes(element.dataset.tool ?? '');
  const typing = () => noteTyping(root, saved, writes);
  const tellTyping = () => listener?.typed(typing());

  /** The edited forms that would write, and the notes that hold a draft. */
  const unsaved = () => all('form,.draft').filter((it) => {
    return it.matches('.draft') || (writes(it) && editsOf(it).some((field) => saved.values.get(field) !== field.value));
  });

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
   * @param {string} html
   */
  function paint(shown, html) {
    const carried = shown.startsAfresh ? [] : typing();
    const restorePlace = notePlace(root, saved);
    const isSameView = shown.view === root.dataset.view && !shown.startsAfresh;
    saved.values.clear();
    saved.forms.clear();
    root.innerHTML = paintedHtml = html;
    root.dataset.view = shown.view;
    root.lang = root.querySelector('h1')?.lang || 'en';
    localise(root, context.locale);
    applyState();
    for (const it of carried) restoreTyping(root, it);
    // Nothing remembers which sections were open when these were typed.
    for (const it of [...(shown.typing ?? []), ...adopted.splice(0)]) restoreTyping(root, it, true);
    restorePlace(isSameView);
    listener?.painted(shown);
    tellTyping();
  }

  /**
   * @param {Shown} shown
   * @param {Batch} [answered] The calls that this result ends.
   * @returns {Promise<void>}
   */
  async function show(shown, answered) {
    // A refresh would wipe the optimistic changes of the calls under way, so it waits for them.
    if (batch.waiting && !answered && !shown.startsAfresh) return void (batch.shown ??= shown);
    const paintNumber = ++paints;
    latest = shown;
    const html = shown.html ?? (await render(shown, context.locale ?? '').catch(() => undefined));
    if (paintNumber === paints) {
      root.removeAttribute('aria-busy');
      const isOutdated = answered || !paintedHtml || saved.values.size;
      if (typeof html !== 'string') return isOutdated ? offerRetry(() => show(shown, answered)) : undefined;
      // A refresh that changes nothing leaves an open menu, a selection and the last failure alone.
      if (isOutdated || html !== paintedHtml || shown.startsAfresh) clickGuard.during(() => paint(shown, html));
      latest = { view: shown.view, data: shown.data, html: shown.html };
    }
    report(answered);
  }

  /** @param {Batch} [answered] */
  function report(answered) {
    for (const each of answered?.reports.values() ?? []) clickGuard.during(each);
  }

  /**
   * Says that a call worked though its result could not be rendered. The style sheet hides the outdated view
   * behind this note, so that nobody sends its form again.
   * @param {() => unknown} retry
   */
  function offerRetry(retry) {
    const hasFocus = root.contains(document.activeElement);
    const note = createNote('empty unshown', 'status', say('result-not-shown'), { [say('show-result')]: retry });
    paintedHtml = '';
    root.querySelector('.unshown')?.remove();
    root.prepend(note);
    if (hasFocus) note.querySelector('button')?.focus();
  }

  /** Paints only the last answer of overlapping calls: an earlier one would wipe the later optimistic changes. */
  async function finishCall() {
    tellTyping();
    if (--batch.waiting) return;
    const answered = batch;
    batch = newBatch();
    if (answered.shown) await show(answered.shown, answered);
    else report(answered);
    if (batch.waiting) return;
    for (const control of all('[aria-busy]')) control.removeAttribute('aria-busy');
    underWay.clear();
  }

  /**
   * Whether a write was made on the record and the revision that a form holds, so that the form's next revision is
   * this person's own doing.
   * @param {HTMLElement} form
   * @param {Json} input
   */
  function sharesRevision(form, input) {
    const shared = fieldsOf(form).filter((field) => field.type === 'hidden' && field.name in input);
    return shared.length && shared.every((field) => field.value === String(input[field.name]));
  }

  /**
   * Calls a control's tool, after asking about any typing that the call would drop or bypass.
   * @param {HTMLElement} control The element with `data-tool`.
   * @param {(Field | HTMLButtonElement)[]} fields
   * @param {HTMLFormElement} [form] The form that this submits.
   */
  function askThenCall(control, fields, form) {
    const isField = control.matches('input,select,textarea');
    const item = writes(control) && control.closest('[data-item]');
    const keepsTyping = control.closest('[data-keeps-typing]') || (isField && writes(control));
    // A write in one row of a list repaints the list, and the other rows get their typing back.
    const atRisk = keepsTyping ? [] : unsaved().filter((it) => !form?.contains(it) && (!item || item.contains(it)));
    const proceed = () => callTool(control, fields, form);
    if (atRisk.length) askBeforeDropping(root, control, atRisk, proceed);
    else proceed();
  }

  /**
   * @param {HTMLElement} control
   * @param {(Field | HTMLButtonElement)[]} fields
   * @param {HTMLFormElement} [form]
   */
  async function callTool(control, fields, form) {
    const tool = control.dataset.tool ?? '';
    const input = await readFields(fields).catch((failure) => {
      clearNotes(root);
      reportFailure(root, failure, control, fields);
    });
    if (!input) return;
    const key = tool + JSON.stringify(input);
    // A field shows its change at once, so each change must reach the server.
    if (underWay.has(key) && !control.matches('[data-repeat],input,select')) return;
    underWay.add(key);
    clearNotes(root);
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
        if (undo) clickGuard.during(undo);
        if (!control.matches('form')) resetField(/** @type {Field} */ (control));
        batch.reports.set(keyOf(control) + failure.message, () => reportFailure(root, failure, control, fields));
      } else if (shown) {
        // An earlier answer may have repainted the form since it was sent.
        for (const { field, value } of sent) saved.values.set(twinOf(root, field) ?? field, value);
        if (form) saved.forms.add(twinOf(root, form) ?? form);
        for (const it of all('form')) if (writes(control) && sharesRevision(it, input)) saved.forms.add(it);
      }
      await finishCall();
    });
  }

  /**
   * The fields that a submit button sends: its form's, less untouched optional groups and any that it drops.
   * @param {HTMLButtonElement | Field} button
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
    const control = /** @type {Element} */ (event.target).closest('button,a[href]');
    if (!control) return;
    event.preventDefault();
    if (control.matches('a')) return void actions.openLink(/** @type {HTMLAnchorElement} */ (control).href);
    const button = /** @type {HTMLButtonElement} */ (control);
    const { tool, mode, ask, set } = button.dataset;
    const form = button.type === 'submit' ? button.form : null;
    if (set) remember(Object.fromEntries([set.split('=')]));
    if (mode) setMode(mode, button);
    else if (ask) actions.ask(ask);
    else if (form && !set) askThenCall(tool ? button : form, sentBy(button, form), form);
    else if (tool) askThenCall(button, [button]);
  });

  root.addEventListener('change', (event) => {
    const field = /** @type {Field} */ (event.target);
    const { form, dataset: { tool } } = field;
    if (!tool) return;
    // A field that calls its form's own tool submits what else was entered there, such as the line of a receipt.
    if (form?.dataset.tool === tool && editsOf(form).length) return askThenCall(field, sentBy(field, form), form);
    askThenCall(field, [...(form ? fieldsOf(form).filter((it) => it.type === 'hidden') : []), field]);
  });
  root.addEventListener('input', tellTyping);

  root.ownerDocument.addEventListener('keydown', (event) => {
    const isTyping = /** @type {Element} */ (event.target).matches('input,select,textarea');
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    all('[aria-keyshortcuts]').find((it) => it.ariaKeyShortcuts === event.key)?.click();
  });

  /** @param {string} message */
  function fail(message) {
    paints++;
    latest = undefined;
    paintedHtml = '';
    root.removeAttribute('aria-busy');
    root.replaceChildren(createNote('empty', 'alert', message));
  }

  return {
    fail,
    show,
    typing,
    unsaved,
    adopt: (typing) => adopted.push(...typing),
    setContext(next) {
      const style = document.documentElement.style;
      const isNewLocale = next.locale && next.locale !== context.locale;
      // The view's own state wins over the host's, which may echo an earlier one.
      state = { ...next.state, ...state };
      context = { ...context, ...next };
      if (context.theme) style.colorScheme = context.theme;
      for (const [name, value] of Object.entries(next.variables ?? {})) {
        if (name.startsWith('--')) style.setProperty(name, value);
      }
      for (const [side, size] of Object.entries(next.safeArea ?? {})) style.setProperty(`--safe-${side}`, `${size}px`);
      if (isNewLocale) setLanguage(next.locale ?? '');
      if (isNewLocale && latest) show(latest);
      localise(root, context.locale);
      applyState();
    },
  };
}
