'use client';

export { NotFoundState as default } from '@/ui/states';
