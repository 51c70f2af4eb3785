import { timingSafeEqual } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { extname, join, sep } from 'node:path';
import { FOLDER_PATH, type ServedFolder } from '../workspace/link/fragment.ts';
import { CONTENT_SECURITY_POLICY } from './content-security-policy.ts';

export interface Offer {
  /** Only a page that was opened with this key in its address gets the folder. */
  readonly key: string;
  read(): ServedFolder;
}

type Answer = [status: number, body: string | Uint8Array, type?: string];

const TYPES = new Map(
  Object.entries({
    '.css': 'text/css',
    '.html': 'text/html; charset=utf-8',
    '.js': 'text/javascript',
    '.json': 'application/json',
    '.md': 'text/plain; charset=utf-8',
    '.png': 'image/png',
    '.svg': 'image/svg+xml',
    '.ttf': 'font/ttf',
    '.txt': 'text/plain; charset=utf-8',
    '.webmanifest': 'application/manifest+json',
  }),
);

/** Requests for any other host are refused. That stops a website from reading the folder by DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

export function createAppServer(site: string, offer?: Offer): Server {
  // Only files in this list are served, so a request's URL is never used as a path.
  const names = readdirSync(site, { recursive: true, encoding: 'utf8' }).filter((name) => TYPES.has(extname(name)));
  const files = new Map(names.map((name) => [`/${name.replaceAll(sep, '/')}`, join(site, name)]));

  const answer = ({ method, url = '', headers }: IncomingMessage): Answer => {
    if (!LOOPBACK_HOST.test(headers.host ?? '')) return [403, 'Patchlab answers only on 127.0.0.1 and localhost.'];
    if (method !== 'GET' && method !== 'HEAD') return [405, 'Method not allowed.'];
    const [path = ''] = url.split('?');
    if (offer && path === `/${FOLDER_PATH}`) {
      const allowed = isSame(headers.authorization ?? '', `Bearer ${offer.key}`);
      return allowed
        ? [200, JSON.stringify(offer.read()), TYPES.get('.json')]
        : [403, 'This needs the key that patchlab printed.'];
    }
    const file = files.get(path === '/' ? '/index.html' : path);
    return file ? [200, readFileSync(file), TYPES.get(extname(file))] : [404, 'Not found.'];
  };

  return createServer((request, response) => {
    const [status, body, type = 'text/plain; charset=utf-8'] = orFailure(() => answer(request));
    response.writeHead(status, {
      'content-type': type,
      'cache-control':
        request.url?.startsWith('/assets/') && status === 200 ? 'max-age=31536000, immutable' : 'no-store',
      'content-security-policy': `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    response.end(body);
  });
}

function orFailure(answer: () => Answer): Answer {
  try {
    return answer();
  } catch (error) {
    return [500, (error as Error).message];
  }
}

function isSame(given: string, wanted: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(wanted)];
  return a.length === b.length && timingSafeEqual(a, b);
}
