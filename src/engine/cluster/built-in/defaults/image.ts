// The grammar of an image reference (distribution/reference: regexp.go), as kubernetes: pkg/util/parsers/parsers.go uses it.

const HOST = /^(?:[a-z\d]+(?:-+[a-z\d]+)*(?:\.[a-z\d]+(?:-+[a-z\d]+)*)*|\[[a-f\d:]+\])(?::\d+)?$/i;
const COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const DIGEST = /^(sha256:[a-f\d]{64}|sha384:[a-f\d]{96}|sha512:[a-f\d]{128})$/;
const IMAGE_ID = /^[a-f\d]{64}$/;

/** Whether the tag is `latest`, which it is by default unless there is a digest. A malformed reference has no tag. */
export function isLatest(image: string): boolean {
  const [tagged = '', digest, ...others] = image.split('@');
  const name = tagged.replace(/:latest$/, '');
  if (digest !== undefined && (name === tagged || !DIGEST.test(digest) || others.length > 0)) return false;
  const parts = name.split('/');
  const isValid = (part: string, index: number): boolean =>
    COMPONENT.test(part) || (index === 0 && parts.length > 1 && HOST.test(part));
  return name.length <= 255 && !IMAGE_ID.test(image) && parts.every(isValid);
}
