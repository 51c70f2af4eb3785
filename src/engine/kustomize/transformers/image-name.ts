// Splits and matches image references, `host:port/name:tag@digest`, as kustomize does
// (kustomize: api/internal/image/image.go).
import { partialPattern } from '../../resource/regex.ts';
import type { Span } from '../../yaml/node.ts';

export interface ImageParts {
  readonly name: string;
  readonly tag: string;
  readonly digest: string;
}

export function splitImage(image: string): ImageParts {
  // A colon before the first slash belongs to a port.
  const host = Math.max(image.indexOf('/'), 0);
  const [, path = '', tag = '', digest = ''] = /^([^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image.slice(host)) ?? [];
  return { name: image.slice(0, host) + path, tag, digest };
}

export function joinImage({ name, tag, digest }: ImageParts): string {
  return name + (tag && `:${tag}`) + (digest && `@${digest}`);
}

const TAG_AND_DIGEST = '(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$';
const ORDINARY = /^[\w\-/:.@]*$/;

/** kustomize uses an entry's `name` as a regular expression, so its dots match anything. */
export function imageMatcher(name: string, at: Span): (image: string) => boolean {
  const expression = `^${name}${TAG_AND_DIGEST}`;
  const pattern = ORDINARY.test(name) ? new RegExp(expression) : partialPattern(expression, at);
  return (image) => pattern.test(image);
}

/** An image's stem is the last part of its name, without the tag: `nginx` for `docker.io/library/nginx:1.27`. */
export function stemOf(image: string): string {
  return image.slice(image.lastIndexOf('/') + 1).split(/[:@]/, 1)[0] as string;
}

/** The stem that all images matched by an entry's `name` share. Undefined if the pattern could match several stems. */
export function stemMatchedBy(name: string): string | undefined {
  return ORDINARY.test(name) && !name.includes('.', name.lastIndexOf('/') + 1) ? stemOf(name) : undefined;
}
