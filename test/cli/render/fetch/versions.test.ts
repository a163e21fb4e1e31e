// The expected values are those of Masterminds/semver 3.4, which Argo CD uses.
import { highestIn } from '../../../../src/cli/render/fetch/versions';

const TAGS = ['main', '0.1.2', '0.2.0', 'v1.0.0', '1.2', '1.3.0-rc.2', '1.3.0-rc.10', '2.0.0', '2.1.0-rc.1'];

test.each([
  ['*', '2.0.0'],
  ['>=1.0.0-0', '2.1.0-rc.1'],
  ['^1.0.0-0', '1.3.0-rc.10'],
  ['1.x', '1.2'],
  ['=>1.0.0, =<1', '1.2'],
  ['~> 1.0', 'v1.0.0'],
  ['^0.1', '0.1.2'],
  ['>1 <2', undefined],
  ['<2.0.0, != 1.2.x', 'v1.0.0'],
  ['0.1 - 1.1', 'v1.0.0'],
  ['0.1.x || 0.2.x', '0.2.0'],
  ['1.x || main', undefined],
  ['', undefined],
])('%j gives %s', (range, tag) => {
  expect(highestIn(range, TAGS)).toBe(tag);
});

test('numbers may have leading zeros', () => {
  expect(highestIn('2025.*', ['2025.03.01', '2025.10.02', '2025.9.30', '2026.01.01'])).toBe('2025.10.02');
});
