import { Tools } from '../../../src/cli/io/tools';

const node = (code: string, options = {}) => new Tools(60_000).run(process.execPath, ['-e', code], options);

test('a tool that fails before it has read its input gives its own reason', async () => {
  await expect(node('console.error("bad flag"); process.exit(1)', { input: 'x'.repeat(2 ** 22) })).rejects.toThrow(
    /failed: bad flag$/,
  );
});

test('a tool that prints without end is stopped', async () => {
  const code = 'setInterval(() => console.log("x".repeat(1e5)))';
  await expect(node(code, { maxOutputMb: 1 })).rejects.toThrow('printed more than the limit of 1 MB');
});
