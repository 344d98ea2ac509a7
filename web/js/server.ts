// Drives the engine's message server, in a worker or in the page.
import { instantiate } from './wasm.js';

/** One end of the line between the page and the engine. Messages are opaque here: see web/src/protocol. */
export interface Connection {
  send(message: Uint8Array): void;
  close(): void;
}

export interface Listener {
  receive(message: Uint8Array): void;
  /** The engine has crashed, and hears nothing more. */
  died(reason: string): void;
}

export async function startServer(module: WebAssembly.Module, listener: Listener): Promise<Connection> {
  const server = new (await instantiate(module)).Server((message: Uint8Array) => listener.receive(message));
  // A channel lets waiting messages in between slices of work, without the delay that timers add.
  const { port1: wake, port2: worker } = new MessageChannel();
  let state: 'idle' | 'working' | 'closed' = 'idle';

  function close(): void {
    state = 'closed';
    wake.close();
  }

  function guard(action: () => void): void {
    try {
      if (state !== 'closed') action();
    } catch (error) {
      close();
      listener.died(String(error));
    }
  }

  worker.onmessage = () =>
    guard(() => {
      if (server.work()) wake.postMessage(null);
      else state = 'idle';
    });

  return {
    send: (message) =>
      guard(() => {
        server.receive(message);
        if (state === 'idle') wake.postMessage(null);
        state = 'working';
      }),
    close,
  };
}
