/* global clickGuard, createNote, element, locale, localise, post, refreshPart, say, storage, typingKey */
/* exported workImports */

/**
 * A file that the server keeps while its questions are answered. `upload` holds the only key to it.
 * @typedef {{ upload: string, kind?: string, answers: Record<string, string> }} OpenImport
 */

/** A year is typed digit by digit, and each digit makes a date. */
const EARLIEST_DATE = '1990';

/** Shows what the page is waiting for, and for how long it has. */
function createProgress() {
  let timer = 0;
  const stop = () => {
    clearInterval(timer);
    element('progress').hidden = true;
  };
  /** @param {string} text */
  function start(text) {
    stop();
    const began = Date.now();
    const seconds = new Intl.NumberFormat(locale, { style: 'unit', unit: 'second', maximumFractionDigits: 0 });
    const show = () => {
      const waited = (Date.now() - began) / 1000;
      element('progress-text').textContent = waited < 2 ? text : `${text} ${seconds.format(waited)}`;
    };
    show();
    element('progress').hidden = false;
    timer = setInterval(show, 1000);
  }
  return { start, stop };
}

/**
 * Replaces the report, keeping the focus, the table's scroll position and what was unfolded.
 * @param {HTMLElement} report
 * @param {string} html
 */
function repaintReport(report, html) {
  const focused = report.contains(document.activeElement) ? document.activeElement : null;
  const typed = focused instanceof HTMLInputElement && focused.value !== focused.defaultValue ? focused.value : null;
  const { scrollLeft = 0 } = document.getElementById('rows') ?? {};
  const unfolded = [...report.querySelectorAll('details[open]')].map(({ id }) => id);
  report.innerHTML = html;
  localise(report, locale);
  for (const id of unfolded) document.getElementById(id)?.setAttribute('open', '');
  document.getElementById('rows')?.scrollTo({ left: scrollLeft });
  const topic = focused?.getAttribute('data-topic');
  const twins = [...report.querySelectorAll(focused?.localName ?? 'h2')];
  const isSame = (/** @type {Element} */ it) => it.getAttribute('data-topic') === topic && it.id === focused?.id;
  const twin = /** @type {HTMLInputElement | undefined} */ (focused ? twins.find(isSame) : undefined);
  if (twin && typed !== null) twin.value = typed;
  (twin ?? element('report-title')).focus({ preventScroll: Boolean(focused?.matches('input,select')) });
}

/**
 * Works the admin page's import: a file is dropped, its questions are answered, and it is applied.
 * @param {HTMLElement} dropZone
 */
function workImports(dropZone) {
  const report = element('report');
  const picker = /** @type {HTMLInputElement} */ (dropZone.querySelector('input'));
  const progress = createProgress();
  const storageKey = typingKey('import');
  /** @type {OpenImport | undefined} */
  let open = storage.read(storageKey);
  let latest = 0;
  let isApplying = false;

  /** @param {OpenImport} [next] */
  const keep = (next) => storage.write(storageKey, (open = next));
  /** @type {(selector: string, disabled: boolean) => void} */
  const disable = (selector, disabled) => {
    for (const control of report.querySelectorAll(selector)) control.toggleAttribute('disabled', disabled);
  };

  /**
   * Gives the reply, unless it failed or a later request has been made since.
   * @param {string} path
   * @param {BodyInit} body
   * @param {string} waitingFor
   */
  async function send(path, body, waitingFor) {
    const own = ++latest;
    report.querySelector(':scope > .error')?.remove();
    // Only the plan that is on the screen can be applied.
    disable('[data-apply]', true);
    progress.start(waitingFor);
    const reply = await post(path, body);
    if (own !== latest) return undefined;
    progress.stop();
    if (!reply.error) return reply;
    if (reply.code === 'not_found') close();
    const text = reply.status === 401 ? say('signed-out-of-upload') : reply.error;
    const ways = { [say('try-again')]: () => show(), [say('discard')]: discard };
    const note = createNote('error', 'alert', text, open ? ways : {});
    report.prepend(note);
    note.scrollIntoView({ block: 'nearest' });
    return undefined;
  }

  /** @param {{ action?: string, seen?: string }} [decision] */
  async function show(decision = {}) {
    const body = JSON.stringify({ ...open, ...decision });
    const waitingFor = decision.action ? say('importing-file') : say('reading-file');
    const reply = await send('/portal/admin/import', body, waitingFor);
    if (!reply || !open) return;
    keep(reply.is_done ? undefined : { ...open, kind: reply.kind ?? undefined });
    clickGuard.during(() => repaintReport(report, reply.html));
    if (reply.is_done) await Promise.all(['#status', '#runs', '#sources'].map((part) => refreshPart(part)));
  }

  function close() {
    keep(undefined);
    progress.stop();
    clickGuard.during(() => report.replaceChildren());
  }

  async function discard() {
    const body = JSON.stringify({ upload: open?.upload });
    latest++;
    close();
    picker.focus();
    await post('/portal/admin/uploads/discard', body);
  }

  /** @param {File} [file] */
  async function upload(file) {
    if (!file || open) return;
    report.replaceChildren();
    const path = `/portal/admin/uploads?${new URLSearchParams({ name: file.name })}`;
    const reply = await send(path, file, say('uploading-file'));
    picker.value = '';
    if (!reply) return;
    keep({ upload: reply.upload, answers: {} });
    await show();
  }

  picker.onchange = () => upload(picker.files?.[0]);
  // A file that misses the drop zone would otherwise replace the page.
  addEventListener('dragover', (event) => {
    event.preventDefault();
    dropZone.classList.add('over');
  });
  addEventListener('dragleave', () => dropZone.classList.remove('over'));
  addEventListener('drop', (event) => {
    dropZone.classList.remove('over');
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    upload(event.dataTransfer.files[0]);
  });

  report.onchange = ({ target }) => {
    const { id, type, value, dataset } = /** @type {HTMLInputElement} */ (target);
    if (!open || (type === 'date' && value && value < EARLIEST_DATE)) return;
    const answers = { ...open.answers, [dataset.topic ?? '']: value.trim() };
    const given = Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer));
    keep(id === 'kind' ? { upload: open.upload, kind: value, answers: {} } : { ...open, answers: given });
    show();
  };
  report.onclick = async ({ target }) => {
    const button = /** @type {Element} */ (target).closest('button');
    if (button?.id === 'discard-upload') return discard();
    if (!button?.dataset.apply || isApplying) return;
    isApplying = true;
    disable('input,select,#discard-upload', true);
    await show({ action: button.dataset.apply, seen: button.closest('footer')?.dataset.plan });
    disable('input,select,#discard-upload', false);
    isApplying = false;
  };
  if (dropZone.dataset.waiting) {
    keep({ upload: dropZone.dataset.waiting, answers: {} });
    // A reload must keep the answers given so far.
    history.replaceState(null, '', location.pathname);
  }
  if (open) show();
}
