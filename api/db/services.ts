import type { Database } from './database';
import type { Notifications } from './notifications';

/** What a server, a worker or a command needs of its installation. */
export interface Services {
  db: Database;
  notifications: Notifications;
  /** The 32 bytes that encrypt connections' secrets. */
  secretKey: Buffer;
}
