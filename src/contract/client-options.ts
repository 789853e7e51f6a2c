/** For the constructors of `@google-cloud/*` clients. */
export interface GoogleRestOptions {
  apiEndpoint: string;
  port: number;
  protocol: 'http';
  fallback: true;
  /** Selects the sandbox, and keeps the client from looking for real credentials. */
  apiKey: string;
  projectId: string;
}

/** The options for each kind of SDK client. */
export interface ClientOptions {
  'google-rest': GoogleRestOptions;
}
