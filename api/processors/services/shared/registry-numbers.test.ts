import { isInn, isOgrn, toRegistryNumber } from './registry-numbers';

test('an INN needs its check digits', () => {
  const valid = ['9900000017', '0100000075', '9900000120', '990000000115', '020000000363'];
  const invalid = ['9900000018', '990000000116', '990000000105', '0000000000', '99000000', ''];
  expect([...valid, ...invalid].filter(isInn)).toEqual(valid);
});

test('an OGRN needs its check digit, also where the remainder is past 9', () => {
  const valid = ['1269900000017', '326990000000095', '326990000000032'];
  expect([...valid, '1269900000018', '326990000000096', '0000000000000'].filter(isOgrn)).toEqual(valid);
});

test('a dropped leading zero is restored only if the checksum then holds', () => {
  expect(['100000075', '20000000363', '100000076'].map(toRegistryNumber)).toEqual([
    '0100000075',
    '020000000363',
    undefined,
  ]);
});
