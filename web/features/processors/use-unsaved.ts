import { createContext, use, useEffect } from 'react';

/** Tells the page whether the open form has changes that leaving it would lose. */
export const UnsavedContext = createContext<(unsaved: boolean) => void>(() => undefined);

export function useUnsaved(unsaved: boolean): void {
  const report = use(UnsavedContext);
  useEffect(() => {
    report(unsaved);
    return () => report(false);
  }, [report, unsaved]);
}
