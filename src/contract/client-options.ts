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

/** For the constructors of `@google-cloud/run` clients, whose default transport is gRPC. */
export interface GoogleGrpcOptions {
  apiEndpoint: string;
  port: number;
  /** Insecure credentials of the `@grpc/grpc-js` that the client uses. `never` fits whichever version that is. */
  sslCreds: never;
  /** Keeps the client from looking for real credentials. */
  apiKey: string;
  projectId: string;
  /** Channel options. One adds the sandbox's header to each call, since insecure gRPC sends no token. */
  [option: `grpc.${string}`]: never;
}

/** For `@alicloud/pop-core`. Add the product's `apiVersion`. */
export interface AlibabaPopOptions {
  endpoint: string;
  /** Selects the sandbox. */
  accessKeyId: string;
  accessKeySecret: string;
}

/** For the `Config` of `@alicloud/openapi-core`, and so for every generated Alibaba Cloud SDK. */
export interface AlibabaOpenApiOptions extends AlibabaPopOptions {
  protocol: 'http';
  regionId: string;
}

/** The options for each kind of SDK client. */
export interface ClientOptions {
  'google-rest': GoogleRestOptions;
  'google-grpc': GoogleGrpcOptions;
  'alibaba-openapi': AlibabaOpenApiOptions;
  'alibaba-pop': AlibabaPopOptions;
}
