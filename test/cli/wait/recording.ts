// The readings of one Application during a wait. Each line of a file has the milliseconds since the start and the parts
// that changed.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

export interface Recorded {
  at: number;
  object: any;
}

const fileOf = (name: string) => path.join(__dirname, 'recordings', `${name}.jsonl`);
const STATUS_PARTS = ['sync', 'health', 'conditions', 'resources', 'operationState'];

function partsOf({
  metadata: { name, namespace, annotations },
  spec,
  operation,
  status = {},
}: any): Record<string, unknown> {
  return {
    metadata: { name, namespace, annotations },
    spec,
    operation,
    ...Object.fromEntries(STATUS_PARTS.map((part) => [part, status[part]])),
  };
}

export function saveRecording(name: string, readings: Recorded[]) {
  const lines = readings.map(({ at, object }, index) => {
    const last = index ? partsOf(readings[index - 1].object) : {};
    const changed = Object.entries(partsOf(object)).filter(([part, value]) => !isDeepStrictEqual(value, last[part]));
    return `${JSON.stringify({ at, ...Object.fromEntries(changed.map(([part, value]) => [part, value ?? null])) })}\n`;
  });
  fs.writeFileSync(fileOf(name), lines.join('').replace(/127\.0\.0\.1:\d+/g, 'charts.example.com'));
}

export function loadRecording(name: string): Recorded[] {
  const parts: any = {};
  return fs
    .readFileSync(fileOf(name), 'utf8')
    .trim()
    .split('\n')
    .map((line, index) => {
      for (const [part, value] of Object.entries(JSON.parse(line))) parts[part] = value ?? undefined;
      const { at, metadata, spec, operation, ...status } = structuredClone(parts);
      return {
        at,
        object: { metadata: { ...metadata, uid: name, resourceVersion: String(index) }, spec, operation, status },
      };
    });
}
