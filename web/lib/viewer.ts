import { useQuery } from '@apollo/client/react';
import { graphql } from './graphql';

export const ViewerQuery = graphql(`
  query Viewer {
    viewer {
      name
      role
    }
  }
`);

/** What the signed-in token may do. The server enforces it; the UI only hides what would be refused. */
export function useViewer() {
  const viewer = useQuery(ViewerQuery).data?.viewer;
  const role = viewer?.role ?? 'VIEWER';
  return { name: viewer?.name ?? '', role, canEdit: role !== 'VIEWER', isAdmin: role === 'ADMIN' };
}
