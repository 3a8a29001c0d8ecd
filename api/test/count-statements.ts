import { Client } from 'pg';

/** How many SQL statements this process sends while `work` goes on, among those that match. */
export async function countStatements(work: () => Promise<unknown>, pattern: RegExp): Promise<number> {
  const spy = jest.spyOn(Client.prototype, 'query');
  try {
    await work();
    return spy.mock.calls.filter(([text]) => pattern.test(String(text))).length;
  } finally {
    spy.mockRestore();
  }
}
