'use client';

export { DataPage as default } from '@/features/packets/DataPage';
