export { INCLUDE_RULES } from '../yaml/rules';
