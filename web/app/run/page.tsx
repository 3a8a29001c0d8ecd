'use client';

export { RunPage as default } from '@/features/runs/RunPage';
