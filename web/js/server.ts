// Drives the engine's message server, in a worker or in the page.
import type { Program } from './program.js';
import { instantiate } from './wasm.js';

/** One end of the line between the page and the engine. Messages are opaque here: see web/src/protocol. */
export interface Connection {
  send(message: Uint8Array): void;
  /** The fetching of the second module has ended, with that module or without. */
  complete(rest: Program['rest']): void;
  close(): void;
}

export interface Listener {
  receive(message: Uint8Array): void;
  /** The engine has crashed, and hears nothing more. */
  died(reason: string): void;
}

export async function startServer(program: Program, listener: Listener): Promise<Connection> {
  const server = new (await instantiate(program)).Server((message: Uint8Array) => listener.receive(message));
  // A channel lets waiting messages in between slices of work, without the delay that timers add.
  const { port1: wake, port2: worker } = new MessageChannel();
  let state: 'idle' | 'working' | 'closed' = 'idle';
  let mayAnswer = false;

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
      if (server.work(mayAnswer)) wake.postMessage(null);
      else state = 'idle';
    });

  const thenWork = (action: () => void): void =>
    guard(() => {
      action();
      if (state === 'idle') wake.postMessage(null);
      state = 'working';
    });

  return {
    send: (message) => thenWork(() => server.receive(message)),
    complete: (rest) =>
      thenWork(() => {
        program.rest ??= rest;
        mayAnswer = true;
      }),
    close,
  };
}
