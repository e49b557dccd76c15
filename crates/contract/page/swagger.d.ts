// The parts of Swagger UI's plugin interface that this page uses. Swagger UI ships no types.

export type Component<Props> = (props: Props) => unknown;
type Wrapper<Props> = (original: Component<Props>) => Component<Props>;

/** A collection of Immutable.js. */
interface Immutable<Plain> {
  toJS(): Plain;
}

export interface Request {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  userFetch?: (url: string, options: RequestInit) => Promise<Response>;
}

interface Contract {
  info: { title: string };
  servers: { url: string }[];
}

type Security = Immutable<Record<string, string[]>[]>;

interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  value?: unknown;
}

export interface ExecuteProps {
  operation: { getIn(path: string[]): unknown };
  path: string;
  method: string;
  specSelectors: { operationWithMeta(path: string, method: string): Immutable<{ parameters?: Parameter[] }> };
  specActions: { execute(target: Pick<ExecuteProps, "operation" | "path" | "method">): void };
  oas3Selectors: { requestBodyValue(path: string, method: string): unknown };
  onExecute?(): void;
  disabled?: boolean;
}

interface System {
  React: {
    Fragment: unknown;
    useState<T>(first: T): [T, (next: T) => void];
    createElement(type: unknown, props: object | null, ...children: unknown[]): unknown;
  };
  getComponent(name: string, connected?: boolean): unknown;
  fn: { getSampleSchema(schema: unknown, mediaType?: string, options?: unknown, example?: unknown): unknown };
}

export type Plugin = (system: System) => {
  afterLoad?(system: System): void;
  components?: {
    curl?: Component<{ request: Immutable<Request> }>;
    DeepLink?: Component<{ text: unknown }>;
    execute?: Component<ExecuteProps>;
  };
  wrapComponents?: {
    SyntaxHighlighter?: Wrapper<{ className?: string; children: unknown }>;
    responseBody?: Wrapper<{ content: string | Blob; contentType?: string }>;
    OperationSummaryPath?: Wrapper<{ operationProps: { get(name: "security"): Security | undefined } }>;
  };
  statePlugins?: {
    spec: { wrapActions: { updateJsonSpec(update: (contract: Contract) => unknown): (contract: Contract) => unknown } };
  };
};

declare global {
  interface Window {
    SwaggerUIBundle(options: { plugins: Plugin[]; [name: string]: unknown }): unknown;
  }
}
