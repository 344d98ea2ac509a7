// Starts an engine: in a worker if the host page allows one, else in the page.
import { type Connection, type Listener, startServer } from './server.js';
import type { Program } from './program.js';

export function connect(program: Program, workerUrl: URL, listener: Listener): Connection {
  const started = startWorker(program, workerUrl, listener).catch(() => startServer(program, listener));
  started.catch((error: unknown) => listener.died(String(error)));
  const whenStarted = (action: (connection: Connection) => void): void => void started.then(action, () => undefined);
  return {
    send: (message) => whenStarted((connection) => connection.send(message)),
    complete: (rest) => whenStarted((connection) => connection.complete(rest)),
    close: () => whenStarted((connection) => connection.close()),
  };
}

async function startWorker(program: Program, url: URL, listener: Listener): Promise<Connection> {
  // A worker's own URL must have the page's origin, but it may import from another.
  const loader =
    url.origin === location.origin
      ? undefined
      : URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)};`], { type: 'text/javascript' }));
  const worker = new Worker(loader ?? url, { type: 'module', name: 'mergescope' });
  const ready = await new Promise<boolean>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data === true);
    worker.onerror = () => resolve(false);
    worker.postMessage(program);
  });
  if (loader) URL.revokeObjectURL(loader);
  if (!ready) {
    worker.terminate();
    throw new Error('The worker did not start');
  }
  worker.onmessage = ({ data }: MessageEvent<Uint8Array | string>) =>
    typeof data === 'string' ? listener.died(data) : listener.receive(data);
  worker.onerror = (event) => listener.died(event.message);
  return {
    send: (message) => worker.postMessage(message),
    complete: (rest) => worker.postMessage({ rest }),
    close: () => worker.terminate(),
  };
}
