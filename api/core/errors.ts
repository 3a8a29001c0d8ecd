/** A failure that the user can mend. Its message is safe to show. */
export class UserError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** The path to the input at fault, such as `['processors', '2', 'filter']`. */
    readonly field?: string[],
  ) {
    super(message);
  }
}

/** Several mistakes in one input, such as a settings form. */
export class UserErrors extends UserError {
  constructor(readonly errors: [UserError, ...UserError[]]) {
    super(errors[0].code, errors.map((error) => error.message).join('\n'), errors[0].field);
  }
}

export function refuseIfAny(errors: UserError[]): void {
  const [first, ...rest] = errors;
  if (first) throw new UserErrors([first, ...rest]);
}

export function notFound(what: string, id: number | string): UserError {
  return new UserError('NOT_FOUND', `There is no ${what} with ${id === -1 ? 'such an id' : `the id ${id}`}.`);
}
