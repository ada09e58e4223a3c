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
  /** What was typed on this screen during an earlier visit. */
  typing?: Typing[];
  /** The screen that this replaces has stored its typing, so none of it is carried over. */
  startsAfresh?: boolean;
  /** It is the same screen read again, so a page adds nothing to the browser's history. */
  staysInPlace?: boolean;
}

/** A text in each language that it has. */
type Translations = Record<string, string>;
declare const WORDS: Record<string, Translations>;

/** One form's unsaved edits, or one note with a draft. */
interface Typing {
  form: string;
  edits: { name: string; slot: string; text: string; entry?: Draft[0]['entry']; field?: AnyField }[];
  /** What the server had put in the form. */
  served?: string;
  writes?: boolean;
  /** This person's own write is why the form will come back changed. */
  isOwnChange?: boolean;
  wasWarned?: boolean;
  draft?: string;
  note?: Element;
}

/** What the server has taken since the last paint. */
interface Saved {
  /** These fields start afresh, unless they were edited again. */
  values: Map<AnyField, string>;
  /** The forms whose record those writes changed. */
  forms: Set<Element>;
}

type Point = Pick<MouseEvent, 'x' | 'y' | 'screenX' | 'screenY'>;
/** A spot, and the action that the person saw there. */
type Aim = Point & { action?: string };

interface Failure {
  message: string;
  field?: string;
  code?: string;
  language?: string;
  /** Buttons to show with the message, by their labels. */
  remedies?: Record<string, () => unknown>;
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
  /** The tools that only read. What is typed in their forms is never asked about. */
  reads?: string[];
}

/** The fixed set of things that a view may ask of the page around it. */
interface Actions {
  call(tool: string, input: Json): Promise<Outcome>;
  setMode(mode: string): Promise<string | undefined>;
  openLink(url: string): Promise<unknown>;
  ask(prompt: string): Promise<unknown>;
  saveState(state: Json): Promise<unknown>;
}

/** For a page that keeps its own address and stores what is typed. */
interface ViewListener {
  painted(shown: Shown): void;
  typed(typing: Typing[]): void;
}

/** Where a view is shown: in this document, or behind a port. */
interface ViewScreen {
  show(shown: Shown): unknown;
  fail(message: string): unknown;
  setContext(context: ViewContext): unknown;
}

interface MountedView extends ViewScreen {
  typing(): Typing[];
  unsaved(): HTMLElement[];
  adopt(typing: Typing[]): void;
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
