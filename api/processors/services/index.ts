import type { CallKind } from '../kind';
import { ai } from './ai/ai';
import { http } from './http/http';

export const serviceKinds: CallKind[] = [http, ai];
