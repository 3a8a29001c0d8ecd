import { useQuery } from '@apollo/client/react';
import { SessionQuery } from './session';

/** What the signed-in token may do. The server enforces it; the UI only hides what would be refused. */
export function useViewer() {
  const viewer = useQuery(SessionQuery).data?.viewer;
  const role = viewer?.role ?? 'VIEWER';
  return { name: viewer?.name ?? '', role, canEdit: role !== 'VIEWER', isAdmin: role === 'ADMIN' };
}
