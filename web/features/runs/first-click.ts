import type { MouseEvent } from 'react';

/** For a button that takes another's place, where the second half of a double click would land on it. */
export const onFirstClick = (act: () => unknown) => (event: MouseEvent) => event.detail < 2 && act();
