'use client';

export { FunnelPage as default } from '@/features/funnels/FunnelPage';
