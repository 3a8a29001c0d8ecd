import { startCappedServer } from '../test/capped-server';
import { sheetRow, workbookOf } from '../test/files';
import { createSampleFunnel } from '../test/sample-funnel';

let server: Awaited<ReturnType<typeof startCappedServer>>;
let sample: Awaited<ReturnType<typeof createSampleFunnel>>;

beforeAll(async () => {
  server = await startCappedServer(300);
  sample = await createSampleFunnel(server, [{ n: 1 }]);
});

afterAll(() => server.close());

const text = (length: number) => `<t>${'я'.repeat(length)}</t>`;
const FIRST_TEXT = '<c t="s"><v>0</v></c>';
const row = (cells: number) => `<row>${FIRST_TEXT.repeat(cells)}</row>`;

test.each([
  ['a long text in every row', { strings: [text(400_000)], rows: row(1).repeat(5000) }, /cells is too long/],
  ['a text in every cell of a row', { strings: [text(32_000)], rows: row(16_000) }, /^Row 2: it is over/],
  ['a text in every cell of the header', { strings: [text(32_000)], header: row(16_000) }, /^Row 1: it is over/],
  ['many rows that are too long', { strings: [text(32_000)], rows: row(31).repeat(250) }, /^Row 2: it is over/],
  ['too many distinct texts', { strings: Array(4300).fill(text(32_000)) }, /distinct texts are over/],
])(
  'a small workbook that unpacks to %s is refused',
  async (_, { strings, header = sheetRow('name'), rows = '' }, message) => {
    const body = await workbookOf({ sheets: { List: header + rows }, strings });
    const answer = await server.fetch(`/api/processors/${sample.inputId}/import?name=list.xlsx`, {
      method: 'POST',
      body,
    });
    expect(await answer.json()).toMatchObject({ message: expect.stringMatching(message) });
  },
);
