import { log } from './log';

test('a value that PostgreSQL quotes stays out of the log', () => {
  const write = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  const err = Object.assign(new Error('invalid input syntax for type numeric: "Ann Lee"'), {
    code: '22P02',
    parameters: ['Ann Lee'],
  });
  log.error({ err }, 'A request failed');
  const [[line]] = write.mock.calls;
  write.mockRestore();
  expect(JSON.parse(String(line))).toMatchObject({ level: 'error', err: { code: '22P02' } });
  expect(line).not.toContain('Ann Lee');
});
