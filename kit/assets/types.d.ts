/** Types that the browser scripts share. Only the type checker reads this file. */

type Json = Record<string, any>;
type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** A control with the properties that only some kinds have. */
type AnyField = (Field | HTMLButtonElement) &
  Partial<Pick<HTMLInputElement, 'checked' | 'defaultChecked' | 'defaultValue' | 'files'>> &
  Partial<Pick<HTMLSelectElement, 'options' | 'selectedIndex'>>;

/** What a user entered in a form that has been emptied since. */
type Draft = { field: AnyField; entry: { value?: string; checked?: boolean } }[];

/** A result and the name of the view that renders it. `html` is set where the server has rendered it already. */
interface Shown {
  view: string;
  data: Json;
  html?: string;
}

interface Failure {
  message: string;
  field?: string;
  code?: string;
}

/** It has both where a call failed because the view was out of date, and the view was fetched again. */
interface Outcome {
  shown?: Shown;
  failure?: Failure;
}

/** What calls that overlap have answered so far. */
interface Batch {
  waiting: number;
  shown?: Shown;
  taken: Map<Field, string>;
  /** Each shows one failure. The key keeps a control from showing the same message twice. */
  reports: Map<string, () => void>;
}

/** What a view honours of its surroundings, whichever host told us. */
interface ViewContext {
  theme?: string;
  locale?: string;
  displayMode?: string;
  maxHeight?: number;
  variables?: Record<string, string>;
  safeArea?: Record<'top' | 'right' | 'bottom' | 'left', number>;
  state?: Json;
}

/** The fixed set of things that a view may ask of the page around it. */
interface Actions {
  call(tool: string, input: Json): Promise<Outcome>;
  setMode(mode: string): Promise<string | undefined>;
  openLink(url: string): Promise<unknown>;
  ask(prompt: string): Promise<unknown>;
  saveState(state: Json): Promise<unknown>;
}

interface MountedView {
  show(shown: Shown): unknown;
  fail(message: string): unknown;
  setContext(context: ViewContext): unknown;
}

interface ToolResult {
  content?: { text?: string }[];
  structuredContent?: Json;
  isError?: boolean;
  _meta?: Json;
}

interface Host extends Omit<Actions, 'call'> {
  callTool(name: string, input: Json): Promise<ToolResult>;
  tellModel(text: string): void;
  resize(height: number): void;
}

interface HostListener {
  input(input: Json): void;
  toolName(name: string): void;
  result(result: ToolResult): void;
  context(context: ViewContext): void;
  frameDomains(domains: string[]): void;
}

interface WrapperConfig {
  app: string;
  view: string;
  fields: string[];
  tools: Record<string, { view: string | null; writes: boolean; takes?: string[]; needs?: string[] }>;
  frame: string | null;
  rest: boolean;
}

interface Window {
  openai?: any;
}
