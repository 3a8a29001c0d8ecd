import { AddressRules, isPublicAddress } from './addresses';

// Only the classifier is asked here; nothing connects to these addresses.
test.each([
  ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1'],
  ...['224.0.0.1', '255.255.255.255', '198.18.0.1', '240.0.0.1'],
  ...[
    '::1',
    '::',
    'fe80::1',
    'fd00::1',
    'fec0::1',
    'ff02::1',
    '::ffff:10.0.0.1',
    '::7f00:1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
  ],
])('%s is not public', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

test.each(['8.8.8.8', '172.32.0.1', '2a02:6b8::2:242', '::ffff:8.8.8.8'])('%s is public', (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

test.each(['http://2130706433', 'http://0x7f.1', 'http://127.1', 'http://[::ffff:127.0.0.1]', 'http://[::1]:80'])(
  '%s is a private address however it is spelt',
  (url) => {
    expect(() => new AddressRules('').checkLiteral(new URL(url))).toThrow('The address is private');
  },
);

test('a listed name or address is permitted, and no other', () => {
  const rules = new AddressRules(' CRM.internal , 10.0.0.5,[fd00::1]');
  expect(rules.permits('crm.internal.', '10.9.9.9')).toBe(true);
  expect(rules.permits('other.example', '10.0.0.5')).toBe(true);
  expect(rules.permits('other.example', 'fd00:0::1')).toBe(true);
  expect(rules.permits('sub.crm.internal', '10.0.0.6')).toBe(false);
});
