// The engine's worker. It is sent the compiled module and answers `true`; after that come messages as bytes, and a
// string if the engine dies.
import { startServer } from './server.js';

self.onmessage = async ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  try {
    const server = await startServer(module, {
      receive: (message) => postMessage(message),
      died: (reason) => postMessage(reason),
    });
    self.onmessage = ({ data }: MessageEvent<Uint8Array>) => server.send(data);
    postMessage(true);
  } catch (error) {
    postMessage(String(error));
  }
};
self.onmessageerror = () => postMessage('The worker could not receive a message');
