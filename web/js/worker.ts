// The engine's worker. It is sent the program and answers `true`; after that come messages as bytes, the second module
// once, and a string if the engine dies.
import { startServer } from './server.js';
import type { Program } from './program.js';

self.onmessage = async ({ data: program }: MessageEvent<Program>) => {
  try {
    const server = await startServer(program, {
      receive: (message) => postMessage(message),
      died: (reason) => postMessage(reason),
    });
    self.onmessage = ({ data }: MessageEvent<Uint8Array | Pick<Program, 'rest'>>) =>
      data instanceof Uint8Array ? server.send(data) : server.complete(data.rest);
    postMessage(true);
  } catch (error) {
    postMessage(String(error));
  }
};
self.onmessageerror = () => postMessage('The worker could not receive a message');
