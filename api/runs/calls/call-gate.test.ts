import { setImmediate as nextTurn } from 'node:timers/promises';
import { CallGate } from './call-gate';

function queueAtGate(count: number, concurrency: number) {
  const halt = new AbortController();
  const gate = new CallGate(concurrency, halt.signal);
  gate.noteCommit(0, concurrency);
  const entered: number[] = [];
  const calls = Promise.allSettled(Array.from({ length: count }, (_, n) => gate.enter().then(() => entered.push(n))));
  return { gate, halt, calls, entered: () => nextTurn(entered) };
}

test('calls start in turn, and wait while twice the concurrency could be lost', async () => {
  const { gate, entered } = queueAtGate(9, 2);
  expect(await entered()).toEqual([0, 1]);
  for (let call = 0; call < 3; call++) gate.leave(true);
  expect(await entered()).toEqual([0, 1, 2, 3]);
  gate.noteCommit(3, 2);
  expect(await entered()).toEqual([0, 1, 2, 3, 4]);
});

test('a halt lets no waiting call start', async () => {
  const { halt, calls } = queueAtGate(2, 1);
  halt.abort('halted');
  expect(await calls).toMatchObject([{ status: 'fulfilled' }, { status: 'rejected', reason: 'halted' }]);
});
