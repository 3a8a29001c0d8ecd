import { UserError } from '../core/errors';

// Lost connections, a server that starts, stops or is full, and Node's own codes for a socket that is gone.
const UNAVAILABLE =
  /^(08...|57P0[123]|53300|ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN)$/;
// The driver and TypeORM give these no code.
const CONNECTION_LOST =
  /^(Connection terminated|Client has encountered a connection error|Query runner already released|Driver not Connected|database .* is not currently accepting connections)/;

export const diskFull = () =>
  new UserError('DISK_FULL', 'The disk is full. Nothing was lost; free some space and try again.');

/** What to tell a user about a failure of the database itself; undefined for any other error. */
export function databaseFault(error: unknown): UserError | undefined {
  const { code = '', syscall, message = '' } = Object(error) as Partial<NodeJS.ErrnoException>;
  if (code === '57014') return new UserError('TIMEOUT', 'The database took too long. Ask for less at a time.');
  if (['53100', 'ENOSPC', 'DISK_FULL'].includes(code)) return diskFull();
  if (UNAVAILABLE.test(code) || syscall === 'connect' || CONNECTION_LOST.test(message)) {
    return new UserError('DATABASE_UNAVAILABLE', 'PostgreSQL cannot be reached. Try again in a moment.');
  }
  return undefined;
}
