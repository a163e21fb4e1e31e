import { judgeSet } from '../../../src/cli/wait/application-set';

const judge = (status: string) => {
  const conditions = [
    { type: 'ResourcesUpToDate', status: 'True', reason: 'UpToDate', message: '' },
    { type: 'InvalidRolloutConfig', status, reason: 'Any', message: 'step 2 is empty' },
  ];
  return judgeSet({ status: { conditions, resources: [{ name: 'a' }] } } as any, {} as any, true);
};

test('what Argo CD has against the steps of a rolling sync is shown, and fails nothing', () => {
  expect(judge('True')).toEqual({
    state: 'done',
    reason: 'has 1 application, and a doubtful rollingSync: step 2 is empty',
  });
  expect(judge('False')).toEqual({ state: 'done', reason: 'has 1 application' });
});
