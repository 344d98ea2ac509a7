import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serve } from '../../../scripts/server.js';
import { Failure } from './command.js';

export const usage = 'serve [--port PORT]';
export const summary = 'Serves the playground to this computer only, on port 8080 unless that is taken.';

/** A browser keeps workspaces per port, so the default is always the same one. */
const USUAL_PORT = 8080;

export async function run(args: string[]): Promise<number> {
  const { port = process.env.PORT } = parseArgs({ args, options: { port: { type: 'string', short: 'p' } } }).values;
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536)) {
    throw new Failure(`The port must be a number from 0 to 65535, not ${port}.`);
  }
  const folder = fileURLToPath(new URL('.', import.meta.url));
  // Under /pkg too, as in a checkout, so that snippets from either work with both.
  const routes = { '/pkg': folder, '': folder };
  const { url } = await serve({ routes, port: Number(port ?? USUAL_PORT) }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    if (port !== undefined) throw new Failure(`Port ${port} is in use.`);
    console.error(`Port ${USUAL_PORT} is in use. Workspaces that were saved there do not show on another port.`);
    return serve({ routes });
  });
  console.log(`Mergescope is running at ${url}`);
  return 0;
}
