'use client';

export { FunnelListPage as default } from '@/features/funnels/FunnelListPage';
