import pino from 'pino';

interface FaultDetails {
  name?: string;
  message?: string;
  code?: string;
  stack?: string;
}

/** JSON lines on stderr. A database error's query, parameters and detail are left out, as they hold payloads. */
export const log = pino(
  {
    level: process.env.DATAPACKETS_LOG_LEVEL ?? 'warn',
    serializers: { err: ({ name, message, code, stack }: FaultDetails) => ({ name, message, code, stack }) },
  },
  process.stderr,
);
