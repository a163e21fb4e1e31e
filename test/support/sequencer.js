// Starts the long test files first, so that no worker is left alone with one at the end. Jest does that by the times of
// the last run, but on a new machine it can only go by the size of a file.
const { default: Sequencer } = require('@jest/test-sequencer');

const LONGEST_FIRST = [
  /cluster\/(examples|drift|upgrade|validate|random-refactoring)\.test/,
  /(live\/(bootstrap|wait-deploy|life|corrections)|corpus\/(sets|adoption)|packages\/(go|git|cdktn))\.test/,
  /test\/(cluster\/|packages\/(python|npm)\.test)/,
  /\/(round-trip|include|stacks|docs)\.test/,
  /./,
];
const rank = ({ path }) => LONGEST_FIRST.findIndex((pattern) => pattern.test(path));

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => rank(one) - rank(other));
  }
};
