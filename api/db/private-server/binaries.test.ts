import { installWithApt } from './apt';
import { serverProgram } from './binaries';

jest.mock('./apt');

test("a cluster's own major version is looked for, and named when it cannot be had", async () => {
  await expect(serverProgram('postgres', () => ({}), 99)).rejects.toThrow(/made by PostgreSQL 99.*postgresql[=@]99/s);
  expect(installWithApt).toHaveBeenCalledWith('PostgreSQL 99', expect.stringContaining('^postgresql-99$'));
});
