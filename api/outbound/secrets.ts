import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const BLANK = '***';

/** The result opens only with the same key and origin. */
export function sealSecret(key: Buffer, origin: string, secret: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(origin));
  return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
}

export function openSecret(key: Buffer, origin: string, sealed: Buffer): string {
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES))
    .setAAD(Buffer.from(origin))
    .setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

/** Blanks these secrets out of text, in each form in which a service may echo them. */
export function secretBlanker(secrets: string[]): (text: string) => string {
  const forms = secrets.flatMap((secret) => [Buffer.from(secret).toString('base64'), secret]);
  const pattern = new RegExp(forms.map((form) => form.replace(/[^a-z\d]/gi, inAnyEscaping)).join('|'), 'g');
  return (text) => text.replace(pattern, BLANK);
}

/** A pattern for an ASCII character as it is, and as JSON, a URL or a form may write it. */
function inAnyEscaping(character: string): string {
  const hex = character.charCodeAt(0).toString(16);
  const code = `(?:${hex}|${hex.toUpperCase()})`;
  return `(?:%${code}|\\\\u00${code}|\\\\?\\x${hex}${character === ' ' ? '|\\+' : ''})`;
}
