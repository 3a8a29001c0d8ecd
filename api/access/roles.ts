import { UserError } from '../core/errors';
import { Role } from '../db/entities/access';

export { Role };

export interface Viewer {
  name: string;
  role: Role;
}

const WEAKEST_FIRST = [Role.VIEWER, Role.EDITOR, Role.ADMIN];

export function refuseBelow(needed: Role, { role }: Viewer): void {
  if (WEAKEST_FIRST.indexOf(role) < WEAKEST_FIRST.indexOf(needed)) {
    throw new UserError('FORBIDDEN', `This needs the ${needed} role, and your token has ${role}.`);
  }
}
