'use client';

import dynamic from 'next/dynamic';
import { LoadingState } from '@/ui/states';

// Monaco needs a browser even to be imported.
export default dynamic(async () => (await import('@/features/explorer/ExplorerPage')).ExplorerPage, {
  ssr: false,
  loading: () => <LoadingState />,
});
