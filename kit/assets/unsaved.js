/* global clickGuard, createNote, editsOf, placeNote, resetForm, reveal, say */
/* exported askBeforeDropping */

/**
 * Asks, beside a control, before its action drops or bypasses what was typed. Hosts forbid `confirm()`.
 * @param {HTMLElement} root
 * @param {Element} control
 * @param {HTMLElement[]} unsaved Edited forms, and notes that hold a draft.
 * @param {() => unknown} proceed
 */
function askBeforeDropping(root, control, unsaved, proceed) {
  const question = createNote('question', 'alertdialog', say('unsaved-changes'), {
    [say('keep-editing')]() {
      question.remove();
      const target = editsOf(unsaved[0])[0] ?? unsaved[0].querySelector('button');
      reveal(target);
      if (!target.getClientRects().length) root.classList.add('expanded');
      target.focus();
    },
    [say('discard-and-continue')]() {
      question.remove();
      for (const it of unsaved) {
        if (it.matches('form')) resetForm(it);
        else it.remove();
      }
      root.dispatchEvent(new Event('input'));
      proceed();
    },
  });
  question.ariaLabel = say('unsaved-changes');
  // The question takes the focus, and not one of its buttons, so that a second Enter answers nothing.
  question.tabIndex = -1;
  clickGuard.during(() => {
    root.querySelector('.question')?.remove();
    placeNote(root, question, control);
    question.focus();
  });
}
