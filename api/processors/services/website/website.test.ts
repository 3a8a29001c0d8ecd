import { useKindRunner } from '../../../test/services/kind-runner';

const runner = useKindRunner();
const html = (raw: string | Buffer) => ({ raw, headers: { 'content-type': 'text/html' } });

const PAGES = {
  '/': html(`<html><head><meta charset="utf-8"><title> Ромашка &amp; Ко </title><meta name="Description" content="Цветы оптом">
    <style>p { color: red }</style><script>const mail = 'tracker@script.example'</script></head>
    <body><h1>О нас</h1><svg><title>Logo</title></svg><img src="logo@2x.png">
    <table><tr><td>Счёт 9900000120</td><td>Заказ 4951234567</td></tr></table>
    <p>Пишите: Sales@daisy.example.com. Звоните: 8 (495) 000-00-01</p>
    <a href="mailto:info%40daisy.example.com?subject=Hi">Почта</a> <a href="tel:+78120000002">Телефон</a>
    <footer>ИНН/КПП 9900000017/990001001, старый ИНН 9900000018</footer></body></html>`),
  '/bank': html('<meta charset="utf-8">ИНН 9900000017. Банк: ИНН 9900000120'),
  '/old': html(
    Buffer.concat([
      Buffer.from('<meta charset="windows-1251"><title>'),
      Buffer.from([0xc4, 0xee, 0xec]),
      Buffer.from('</title>'),
    ]),
  ),
  '/deep': html(`<p>Top</p>${'<div>'.repeat(100_000)}`),
  '/price.pdf': { raw: '%PDF', headers: { 'content-type': 'application/pdf' } },
  '/private': { status: 403, raw: 'No robots' },
};

async function visit(inputs: { path?: string; [field: string]: unknown }[], config = {}) {
  const site = await runner.serve(({ path }) => PAGES[path]);
  return runner.run(
    'website',
    config,
    inputs.map(({ path, ...fields }) => ({ ...fields, website: path ? site.url + path : null })),
  );
}

test('reads a page, and takes no other number for a phone or an INN', async () => {
  const { payloads } = await visit([{ path: '/' }]);
  expect(payloads).toMatchObject([
    {
      title: 'Ромашка & Ко',
      description: 'Цветы оптом',
      text: expect.stringMatching(/^О нас\nСчёт 9900000120\nЗаказ/),
      emails: ['info@daisy.example.com', 'sales@daisy.example.com'],
      email: 'info@daisy.example.com',
      phones: ['+78120000002', '+74950000001'],
      inns: ['9900000017'],
      inn: '9900000017',
    },
  ]);
});

test('replaces no known contact or INN, and chooses none of several', async () => {
  const known = { email: 'boss@daisy.example', inn: '0100000075' };
  const { payloads } = await visit([{ path: '/', ...known }, { path: '/bank' }]);
  expect(payloads).toMatchObject([known, { inns: ['9900000017', '9900000120'] }]);
  expect(payloads[1]).not.toHaveProperty('inn');
});

test('reads an old encoding, and a page without an end to its nesting', async () => {
  const { payloads } = await visit([{ path: '/old' }, { path: '/deep' }]);
  expect(payloads).toMatchObject([{ title: 'Дом' }, { text: 'Top' }]);
});

test("a site's refusal never pauses the run, and can be passed over", async () => {
  const inputs = [{ path: '/private' }, { path: '/price.pdf' }, {}];
  const { outcomes } = await visit(inputs);
  expect(outcomes).toEqual(
    [/^ERROR HTTP 403/, /^ERROR .*not a web page/, /^PROCESSED .*no call/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  expect((await visit(inputs, { passOnFailure: true })).payloads).toHaveLength(3);
});
