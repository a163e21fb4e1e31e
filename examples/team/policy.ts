import { IRule, RuleFinding, RuleSubject } from 'cdktf-argocd';

/** An image with the tag "latest" changes without a deploy, and cannot be rolled back. */
export class NoLatestTag implements IRule {
  public readonly id = 'acme/no-latest-tag';

  public check({ sources }: RuleSubject): RuleFinding[] {
    return sources
      .filter(({ helmValues }) => helmValues.image?.tag === 'latest')
      .map(({ field }) => ({
        field: 'image.tag',
        problem: `is "latest" in ${field}`,
        fix: 'give the tag of a release',
      }));
  }
}
