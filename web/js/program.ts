// Apart from wasm.ts, so that the package's public types do not bring in wasm-bindgen's.

export interface Program {
  first: WebAssembly.Module;
  restUrl: string;
  /** Absent until it has been fetched. */
  rest?: WebAssembly.Module;
}
