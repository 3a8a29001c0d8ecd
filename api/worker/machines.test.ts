import { smallRunBesideLarge, twoServersAndThreeWorkers } from '../test/faults/machines';
import { races } from '../test/faults/races';

jest.setTimeout(240_000);

test('two servers and three workers start at once, do each input once and keep the limits', () =>
  twoServersAndThreeWorkers({ rows: 500 }));

test('a large run does not starve a small one', smallRunBesideLarge);

test('runs, deletions, imports and edits at the same moment neither deadlock nor break a count', () =>
  races({ seed: 7, rounds: 20 }));
