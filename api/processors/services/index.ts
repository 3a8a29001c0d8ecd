import type { CallKind } from '../kind';

export const serviceKinds: CallKind[] = [];
