import { createContext, use } from 'react';
import type { Funnel } from '@/features/funnels/live-funnel';
import type { UserError } from '@/lib/errors';
import type { Kind } from '../kinds';
import type { Schema } from './schema';

interface FormScope {
  funnel: Funnel;
  kind: Kind;
  processorId?: string;
  sourceIds: string[];
  /** The processor that the `table` setting names. */
  tableId?: string;
  errors: readonly UserError[];
  readOnly: boolean;
}

export const FormContext = createContext<FormScope | null>(null);

export const useFormScope = () => use(FormContext)!;

export interface FieldProps {
  schema: Schema;
  /** As in UserError.field. */
  path: string[];
  value: unknown;
  onChange: (value: unknown) => void;
  required?: boolean;
  /** For a field in a row, which has no visible label. */
  ariaLabel?: string;
}

/** What every control is given besides its value. */
export interface Labelling {
  label?: string;
  description?: string;
  placeholder?: string;
  error?: string;
  withAsterisk?: boolean;
  readOnly: boolean;
  'aria-label'?: string;
}

export type ControlProps = FieldProps & { labelling: Labelling };

export const isAt = (error: UserError, path: string[]) => path.every((part, index) => error.field?.[index] === part);

/** Marks a control whose text cannot be turned into a setting. The form is not sent while it has one. */
export const UNREADABLE = 'data-unreadable';
