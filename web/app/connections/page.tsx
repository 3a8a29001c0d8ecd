'use client';

export { ConnectionsPage as default } from '@/features/connections/ConnectionsPage';
