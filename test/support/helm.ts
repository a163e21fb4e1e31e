import * as fs from 'node:fs';
import * as path from 'node:path';
import { ControlPlane } from './control-plane';
import { run } from './run';

/**
 * The values that a chart with these defaults sees under real `helm template`, given this text as Argo CD would pass
 * it.
 */
export async function valuesSeenByHelm(plane: ControlPlane, values: string, defaults = {}) {
  const chart = fs.mkdtempSync(path.join(plane.folder, 'chart-'));
  fs.mkdirSync(path.join(chart, 'templates'));
  fs.writeFileSync(path.join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: echo\nversion: 1.0.0\n');
  fs.writeFileSync(path.join(chart, 'values.yaml'), JSON.stringify(defaults));
  fs.writeFileSync(path.join(chart, 'templates/echo.yaml'), 'seen: {{ toJson .Values | b64enc }}\n');
  const { stdout } = await run('helm', ['template', chart, '--values', '-'], { env: plane.env, input: values });
  return JSON.parse(Buffer.from(/^seen: (.*)$/m.exec(stdout)![1], 'base64').toString());
}
