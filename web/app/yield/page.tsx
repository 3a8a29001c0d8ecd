'use client';

export { YieldPage as default } from '@/features/living/YieldPage';
