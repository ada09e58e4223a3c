/* global keyOf */
/* exported clickGuard */

/**
 * Keeps a second click from landing on a different action. For a moment after a click or a repaint, a control that
 * has slid under the pointer, or has been handed the focus, does not fire.
 */
const clickGuard = (() => {
  const SETTLE_TIME = 1000;
  /** In pixels. A hand that moves less is still aiming at the same thing. */
  const TREMOR = 8;
  /** @type {Point | undefined} */
  let pointer;
  /** @type {Aim | undefined} Where the person last aimed, while the page settles. */
  let aim;
  /** @type {Element | null | undefined} */
  let handedFocus;
  /** @type {Element | null | undefined} */
  let dimmed;
  let timer = 0;

  /** @param {Element | null} element */
  const controlOf = (element) => (element?.closest('label')?.control ?? element)
    ?.closest('button,summary,a[href],input[data-tool]');

  /** @param {Point} point */
  const controlAt = ({ x, y }) => controlOf(document.elementFromPoint(x, y));

  /**
   * What using an element would do. Hidden fields count, because they say to which record and revision.
   * @param {Element | null} [element]
   */
  function actionOf(element) {
    const hidden = element?.closest('form:not(:has([data-repeat]))')?.querySelectorAll('[type=hidden]') ?? [];
    return element ? keyOf(element) + [...hidden].map((it) => it.getAttribute('value')) : '';
  }

  /**
   * Screen coordinates too, because a host may move the whole frame under a pointer that is at rest.
   * @param {MouseEvent} event
   */
  const pointOf = ({ x, y, screenX, screenY }) => ({ x, y, screenX, screenY });

  /** @param {Element | null} [control] */
  function dim(control) {
    dimmed?.removeAttribute('aria-disabled');
    dimmed = control;
    control?.setAttribute('aria-disabled', 'true');
  }

  function stopSettling() {
    aim = handedFocus = undefined;
    dim();
  }

  function settle() {
    clearTimeout(timer);
    timer = setTimeout(stopSettling, SETTLE_TIME);
    const control = aim && controlAt(aim);
    dim(actionOf(control) === aim?.action ? null : control);
  }

  /**
   * Whether a click found, at the spot where the person last aimed, another action than was there then.
   * @param {Element} control
   * @param {MouseEvent} event
   */
  function hasSlid(control, event) {
    if (!aim || actionOf(control) === aim.action) return false;
    const spot = { ...aim, x: event.x + aim.screenX - event.screenX, y: event.y + aim.screenY - event.screenY };
    return control === dimmed || control === controlAt(spot);
  }

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener('pointermove', (event) => (pointer = pointOf(event)), true);
  // Whoever scrolls or types has seen the page as it is now.
  for (const type of ['wheel', 'touchmove']) addEventListener(type, stopSettling, { passive: true });
  addEventListener('beforeinput', ({ data }) => data && stopSettling());

  addEventListener('keydown', (event) => {
    const isHeld = event.repeat && event.key === 'Enter';
    if (isHeld && !document.activeElement?.matches('textarea,[data-repeat]')) swallow(event);
  }, true);

  addEventListener('click', (event) => {
    const control = controlOf(/** @type {Element} */ (event.target));
    if (!control) return;
    // A click that the keyboard made has no count. A shortcut means the same wherever the focus is.
    if (!event.detail) return handedFocus === document.activeElement && !control.ariaKeyShortcuts && swallow(event);
    const isStray = hasSlid(control, event);
    if (isStray || (event.detail > 1 && !control.matches('[data-repeat]'))) swallow(event);
    pointer = pointOf(event);
    aim = { ...pointer, action: isStray ? aim?.action : actionOf(control) };
    // Once the click has had its effect, such as opening a `<details>`.
    setTimeout(settle);
  }, true);

  return {
    /**
     * Makes a change that may move controls.
     * @param {() => void} change
     */
    during(change) {
      const isAtRest = aim && pointer && Math.hypot(aim.x - pointer.x, aim.y - pointer.y) < TREMOR;
      if (pointer && !isAtRest) aim = { ...pointer, action: actionOf(controlAt(pointer)) };
      const focusedAction = actionOf(document.activeElement);
      change();
      const focused = document.activeElement;
      if (actionOf(focused) !== focusedAction && focused !== document.body) handedFocus = focused;
      settle();
    },
    /** What a page that is being left hands to the next one's `resume`. */
    lastAim: () => pointer && (aim ?? { ...pointer, action: actionOf(controlAt(pointer)) }),
    /** @param {Aim} earlier */
    resume(earlier) {
      pointer = aim = earlier;
      settle();
    },
  };
})();
