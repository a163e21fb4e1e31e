import { IConstruct } from 'constructs';
import { OWN_FINDINGS } from './findings';
import { addFindings } from './synthesis';
import { Finding } from '../manifest/finding';

/** @deprecated use addFindings */
export function reportOn(construct: IConstruct, findings: Finding[], _location?: string, skipChecks: string[] = []): void {
  addFindings(construct, [...(OWN_FINDINGS.get(construct) ?? []), ...findings], skipChecks);
}
