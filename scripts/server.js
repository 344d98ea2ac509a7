// A static file server on the loopback address.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';
import { root } from './shell.js';

/** What the playground consists of: URL paths, and the file or folder behind each. */
export const PLAYGROUND = {
  '/': join(root, 'index.html'),
  '/index.html': join(root, 'index.html'),
  '/pkg': join(root, 'pkg'),
};

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * @param {{ routes?: Record<string, string>, port?: number, headers?: Record<string, string> }} options
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve({ routes = PLAYGROUND, port = 0, headers = {} } = {}) {
  const server = createServer((request, response) => {
    read(routes, request.url ?? '/').then(
      ({ type, content }) =>
        response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache', ...headers }).end(content),
      () => response.writeHead(404).end('Not found'),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() };
}

/**
 * @param {Record<string, string>} routes
 * @param {string} url
 * @returns {Promise<{ type: string, content: Buffer }>}
 */
async function read(routes, url) {
  // Normalized before matching, so that no `..` can lead out of a folder.
  const path = posix.normalize(decodeURIComponent(new URL(url, 'http://localhost').pathname).replaceAll('\\', '/'));
  const route = Object.entries(routes).find(([prefix]) => path === prefix || path.startsWith(`${prefix}/`));
  if (!route) throw new Error(`No route for ${path}`);
  const file = join(route[1], path.slice(route[0].length).replace(/\/$/, '/index.html'));
  return { type: MEDIA_TYPES[extname(file)] ?? 'text/plain; charset=utf-8', content: await readFile(file) };
}
