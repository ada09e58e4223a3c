/* global fieldsOf, readFields, fieldsFor, hostWidget */

// The preview page: picks a tool or a sample, calls the server over MCP, and keeps its choices in the address.
{
  const RESTART_POLL = 300;
  /** @type {(id: string) => any} */
  const element = (id) => document.getElementById(id);
  const config = JSON.parse(element('config').textContent);
  const address = new URL(location.href);
  const switches = () => Object.fromEntries(new FormData(element('switches')));
  /** @type {Json[]} */
  let tools = [];
  /** @type {{ tool: Json, input: Json, result: ToolResult, saved: Json, isSample?: boolean } | undefined} */
  let last;
  /** @type {ReturnType<typeof hostWidget> | undefined} */
  let widget;
  /** Counts the entries opened, so that a slow answer is not shown under a later entry. */
  let choices = 0;

  /** @type {(tag: string, textContent: string) => HTMLElement} */
  const create = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  /** @type {(from: string, name: string, detail: unknown) => void} */
  function log(from, name, detail) {
    const details = document.createElement('details');
    const text = JSON.stringify(detail, null, 1)?.slice(0, 4000);
    details.append(create('summary', `${from}: ${name}`), create('pre', text));
    const item = document.createElement('li');
    item.append(details);
    element('log').prepend(item);
  }

  /** @type {(method: string, params: Json) => Promise<Json>} */
  async function mcp(method, params) {
    const key = element('key').value;
    const response = await fetch('/mcp', {
      method: 'POST',
      headers: {
        'content-type': 'application/json', 'mcp-protocol-version': '2025-11-25', ...(key && { 'x-api-key': key }),
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    const { result, error } = await response.json();
    log('server', `${method} ${params.name ?? ''}`, result ?? error);
    if (error) throw new Error(error.message ?? error);
    return result;
  }

  /** @type {(name: string, input: Json) => Promise<Json>} */
  const callTool = (name, input) => mcp('tools/call', { name, arguments: input });

  /**
   * A sample's ids may be those of real records, so its widget may only render.
   * @type {typeof callTool}
   */
  async function callFromSample(name, input) {
    if (name === 'render_view') return callTool(name, input);
    const text = `This is sample data, so ${name} was not called. Choose a tool to work on real records.`;
    return { isError: true, content: [{ type: 'text', text }] };
  }

  /** @param {() => Promise<unknown>} work */
  async function attempt(work) {
    element('problem').hidden = true;
    await work().catch(({ field, message }) => {
      Object.assign(element('problem'), { hidden: false, textContent: field ? `${field}: ${message}` : message });
    });
  }

  /** @param {Json} parameters */
  function keepInAddress(parameters) {
    for (const [name, value] of Object.entries(parameters)) {
      if (value === undefined) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    history.replaceState(null, '', address);
  }

  function applySwitches() {
    document.documentElement.style.colorScheme = String(switches().theme);
    keepInAddress(switches());
    widget?.refresh();
  }

  /** The latest that the model has heard comes first: what the widget told it, or else the tool's answer. */
  function showModelContext() {
    const [answer, told] = [last?.result.content?.[0]?.text ?? '', last?.saved.told];
    const data = last?.result.structuredContent;
    element('model-text').textContent = told ?? answer;
    element('model-text').classList.toggle('error', Boolean(last?.result.isError));
    element('model-earlier').textContent = told ? `Before that, from the tool: ${answer}` : '';
    element('model-data').textContent = data ? JSON.stringify(data, null, 2) : '';
  }

  /** @param {typeof last} call */
  async function show(call) {
    last = call;
    widget?.close();
    showModelContext();
    element('sample-note').hidden = !call?.isSample;
    const meta = call?.tool._meta;
    const uri = switches().dialect === 'openai' ? meta?.['openai/outputTemplate'] : meta?.ui.resourceUri;
    if (!call || !uri) return;
    const [resource] = (await mcp('resources/read', { uri })).contents;
    if (call !== last) return;
    /** @param {string} mode */
    const setMode = (mode) => {
      element('switches').elements.mode.value = mode;
      applySwitches();
    };
    widget?.close();
    widget = hostWidget(element('chat'), {
      ...call, resource, switches, setMode, log,
      openaiShim: config.openaiShim,
      callTool: call.isSample ? callFromSample : callTool,
      tellModel(text) {
        call.saved.told = text;
        showModelContext();
      },
    });
  }

  /** @param {Json} tool */
  async function run(tool) {
    const [form, choice] = [element('call'), choices];
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    try {
      const input = await readFields(fieldsOf(element('arguments')));
      const result = await callTool(tool.name, input);
      if (choice === choices) await show({ tool, input, result, saved: {} });
    } finally {
      if (choice === choices) form.ariaBusy = null;
    }
  }

  /**
   * Opens a tool by its name, or a view by its name: with its sample data if it has any, else through its tool.
   * @param {string} entry
   * @param {number} sample
   */
  async function choose(entry, sample) {
    const named = tools.find((it) => it.name === entry);
    const tool = named ?? tools.find((it) => config.views[it.name] === entry);
    if (!tool) throw new Error(`There is no tool or view named ${entry}.`);
    const structuredContent = named ? undefined : config.samples[entry][sample];
    choices++;
    element('call').ariaBusy = null;
    keepInAddress({ entry, sample: sample || undefined });
    for (const button of element('entries').querySelectorAll('button')) {
      button.ariaCurrent = button.value === `${entry} ${sample}` ? 'true' : null;
    }
    element('tool-title').textContent = tool.title;
    element('tool-description').textContent = tool.description;
    element('arguments').replaceChildren(...fieldsFor(tool.inputSchema));
    element('call').onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), attempt(() => run(tool)));
    if (structuredContent) await show({ tool, input: {}, result: { structuredContent }, saved: {}, isSample: true });
    else if (tool.annotations.readOnlyHint && !tool.inputSchema.required?.length) await run(tool);
    else await show(undefined);
  }

  async function listTools() {
    await show(undefined);
    tools = (await mcp('tools/list', {})).tools;
    /** @type {(label: string, entry: string, sample?: number) => HTMLElement} */
    const button = (label, entry, sample = 0) => Object.assign(create('button', label), {
      value: `${entry} ${sample}`,
      onclick: () => attempt(() => choose(entry, sample)),
    });
    /** @param {boolean} isForModel */
    const toolButtons = (isForModel) => tools
      .filter((tool) => tool._meta.ui.visibility.includes('model') === isForModel)
      .map((tool) => button(tool.name, tool.name));
    const sampleButtons = Object.entries(config.samples).flatMap(([view, samples]) => {
      return Array.from(samples, (_, at) => button(at ? `${view} ${at + 1}` : view, view, at));
    });
    const groups = { Tools: toolButtons(true), 'For widgets only': toolButtons(false), 'Sample data': sampleButtons };
    element('entries').replaceChildren(...Object.entries(groups).flatMap(([title, buttons]) => {
      return buttons.length ? [create('h2', title), ...buttons] : [];
    }));
    await choose(address.searchParams.get('entry') ?? tools[0].name, Number(address.searchParams.get('sample')));
  }

  async function reloadOnRestart() {
    const startId = await fetch('/preview/start-id').then((reply) => (reply.ok ? reply.text() : '')).catch(() => '');
    if (startId && startId !== config.startId) location.reload();
    else setTimeout(reloadOnRestart, RESTART_POLL);
  }

  if (matchMedia('(prefers-color-scheme: dark)').matches) element('switches').elements.theme.value = 'dark';
  for (const field of fieldsOf(element('switches'))) field.value = address.searchParams.get(field.name) ?? field.value;
  element('switches').onchange = (/** @type {any} */ { target }) => {
    applySwitches();
    if (['dialect', 'frames'].includes(target.name)) attempt(() => show(last));
  };
  // The answer to a double click's first click may come before its second.
  element('call').querySelector('button').onclick = (/** @type {MouseEvent} */ event) => event.detail < 2;
  // Only a published person is remembered. A typed key is a secret and stays in its field.
  const isPublished = element('key') instanceof HTMLSelectElement;
  if (isPublished) element('key').value = address.searchParams.get('person') ?? element('key').value;
  element('key').onchange = () => {
    if (isPublished) keepInAddress({ person: element('key').value });
    attempt(listTools);
  };
  applySwitches();
  attempt(listTools);
  // Replicas behind a public address each have their own start.
  if (['localhost', '127.0.0.1', '[::1]'].includes(location.hostname)) reloadOnRestart();
}
