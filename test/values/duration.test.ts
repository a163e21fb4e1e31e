import { isDuration, parseDuration } from '../../src/values/duration';

test.each([
  ['0', 0],
  ['-0', 0],
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['+1.5m', 90_000],
  ['-2s', -2000],
  ['.5s', 500],
  ['1.s', 1000],
  ['1m1ms', 60_001],
  ['2000us', 2],
  ['2000\u00b5s', 2],
  ['2000\u03bcs', 2],
])('%s is %d ms', (text, milliseconds) => {
  expect([isDuration(text), parseDuration(text)]).toEqual([true, milliseconds]);
});

test.each(['', '5', '1d', 's', '.s', '1h 30m', ' 1h', '1h\n', '1h-30m', '--1s', '1S', '00'])(
  '%j is no duration',
  (text) => {
    expect([isDuration(text), parseDuration(text)]).toEqual([false, undefined]);
  },
);
