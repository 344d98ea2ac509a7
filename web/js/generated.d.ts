// Modules that scripts/bundle.js supplies.

declare module 'generated:bindings' {
  /** A fresh copy of wasm-bindgen's module, with no instance yet. */
  export default function createBindings(): typeof import('../../pkg/wasm/mergescope.js') & {
    ownImports(): WebAssembly.Imports;
    adopt(instance: WebAssembly.Instance, module: WebAssembly.Module): void;
  };
}

declare module 'generated:styles' {
  const css: string;
  export default css;
}
