import pino from 'pino';

interface FaultDetails {
  name?: string;
  message?: string;
  code?: string;
  stack?: string;
}

// PostgreSQL quotes the value that it could not take.
const BAD_DATA = /^22...$/;

/** A database error's query, parameters and detail are left out, as they hold payloads. */
function withoutPayloads({ name, message = '', code, stack }: FaultDetails): FaultDetails {
  const safe = BAD_DATA.test(code ?? '') ? message.replace(/".*/s, '"…"') : message;
  return { name, message: safe, code, stack: stack?.replace(message, () => safe) };
}

/** JSON lines on stderr. */
export const log = pino(
  {
    level: process.env.DATAPACKETS_LOG_LEVEL ?? 'warn',
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: withoutPayloads },
  },
  process.stderr,
);
