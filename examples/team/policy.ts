import { IRule, RuleFinding, RuleSubject } from 'cdktf-argocd';

/** An image with the tag "latest" changes without a deploy, and cannot be rolled back. */
export class NoLatestTag implements IRule {
  public readonly id = 'acme/no-latest-tag';

  public check({ helmValues }: RuleSubject): RuleFinding[] {
    if (helmValues.image?.tag !== 'latest') return [];
    return [{ field: 'image.tag', problem: 'is "latest"', fix: 'give the tag of a release' }];
  }
}
