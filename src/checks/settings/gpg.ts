// Just enough of OpenPGP's format (RFC 9580) to tell which public keys a text holds.
import { createHash } from 'node:crypto';

const PUBLIC_KEY = 6;

/** The id of each primary key, which is unknown unless the key has version 4. Damaged text has none. */
export function publicKeyIds(armored: string): (string | undefined)[] {
  const blocks = armored.split(/^-----BEGIN PGP PUBLIC KEY BLOCK-----\s*?$/m).slice(1);
  try {
    return blocks.flatMap((block) =>
      packetsIn(bytesOf(block))
        .filter(({ tag }) => tag === PUBLIC_KEY)
        .map(({ body }) => idOf(body)),
    );
  } catch {
    return [];
  }
}

function bytesOf(block: string): Buffer {
  const end = block.indexOf('-----END PGP PUBLIC KEY BLOCK-----');
  if (end < 0) throw new RangeError('the block has no end');
  // Headers have a colon, and the checksum starts with "=".
  const lines = block
    .slice(0, end)
    .split('\n')
    .filter((line) => !/:|^=/.test(line));
  return Buffer.from(lines.join(''), 'base64');
}

function packetsIn(bytes: Buffer): { tag: number; body: Buffer }[] {
  const packets = [];
  for (let rest = bytes; rest.length > 0;) {
    const [tag, start, length] = headerOf(rest);
    if (rest[0] < 0x80 || start + length > rest.length) throw new RangeError('a packet is damaged');
    packets.push({ tag, body: rest.subarray(start, start + length) });
    rest = rest.subarray(start + length);
  }
  return packets;
}

function headerOf(packet: Buffer): [tag: number, start: number, length: number] {
  const [first, second] = [packet.readUInt8(0), packet.readUInt8(1)];
  if (first < 0xc0) {
    const size = 2 ** (first % 4);
    return [Math.floor(first / 4) % 16, 1 + size, packet.readUIntBE(1, size)];
  }
  const tag = first - 0xc0;
  if (second < 192) return [tag, 2, second];
  return second < 224 ? [tag, 3, (second - 192) * 256 + packet.readUInt8(2) + 192] : [tag, 6, packet.readUInt32BE(2)];
}

function idOf(key: Buffer): string | undefined {
  if (key[0] !== 4) return undefined;
  const prefix = Buffer.from([0x99, 0, 0]);
  prefix.writeUInt16BE(key.length, 1);
  return createHash('sha1').update(prefix).update(key).digest('hex').slice(-16).toUpperCase();
}
