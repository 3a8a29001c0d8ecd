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

/** Blanks a secret out of text, in each form in which a service may echo it. */
export function secretBlanker(secret: string): (text: string) => string {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const forms = new Set([
    Buffer.from(secret).toString('base64'),
    encodeURIComponent(secret),
    new URLSearchParams({ '': secret }).toString().slice(1),
    inJson.replaceAll('/', '\\/'),
    inJson,
    secret,
  ]);
  return (text) => {
    for (const form of forms) text = text.replaceAll(form, BLANK);
    return text;
  };
}
