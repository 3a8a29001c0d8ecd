'use client';

export { TokensPage as default } from '@/features/tokens/TokensPage';
