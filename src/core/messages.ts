import { Finding } from '../manifest/finding';
import { describeFinding } from '../manifest/message';

/** @deprecated use describeFinding */
export const describe = (finding: Finding, _location?: string): string => describeFinding(finding);
