import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { spool } from './spool';

test('the pieces come whole and in order, however the reader falls behind and catches up', async () => {
  const piece = fc.record({ length: fc.constantFrom(0, 5, 100_000, 400_000), isText: fc.boolean(), turns: fc.nat(20) });
  const inOrder = fc.asyncProperty(fc.array(piece, { maxLength: 15 }), async (pieces) => {
    const texts = pieces.map(({ length }, index) => 'яabcdefghijklmn'[index].repeat(length));
    const stream = await spool(async (write) => {
      for (const [index, { isText, turns }] of pieces.entries()) {
        for (let turn = 0; turn < turns; turn++) await nextTurn();
        await write(isText ? texts[index] : Buffer.from(texts[index]));
      }
    });
    const read: Buffer[] = [];
    for await (const bytes of stream) read.push(await nextTurn(bytes));
    expect(Buffer.concat(read).equals(Buffer.from(texts.join('')))).toBe(true);
  });
  await fc.assert(inOrder, { numRuns: 30, seed: 1 });
});
