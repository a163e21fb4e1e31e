// How the generators that ask a Git host sign in to it.
import { capture } from '../../values/capture';
import { markClass } from '../../values/marker';
import { Fault, isTree, Value } from '../../values/value';

/** A key of a Secret in the set's namespace. */
export interface SecretKeyRef {
  /** The Secret's name. */
  readonly secretName: string;

  /** The key that holds the value. */
  readonly key: string;
}

/** A key of a ConfigMap in the set's namespace. */
export interface ConfigMapKeyRef {
  /** The ConfigMap's name. */
  readonly configMapName: string;

  /** The key that holds the value. */
  readonly key: string;
}

/** How a generator signs in to Bitbucket. */
export class BitbucketAuth {
  /**
   * A user name and a password.
   * @param username - the user's name
   * @param passwordRef - the password, an app password or a personal access token
   */
  public static basicAuth(username: string, passwordRef: SecretKeyRef): BitbucketAuth {
    return new BitbucketAuth({ basicAuth: { username, passwordRef } });
  }

  /**
   * An access token. For Bitbucket Server it needs Argo CD 2.13.
   * @param tokenRef - the token
   */
  public static bearerToken(tokenRef: SecretKeyRef): BitbucketAuth {
    return new BitbucketAuth({ bearerToken: { tokenRef } });
  }

  /**
   * The provider's fields for this login. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(auth: BitbucketAuth): object {
    return auth instanceof BitbucketAuth && isTree(auth.fields)
      ? auth.fields
      : {
          basicAuth: new Fault(
            'cannot be made from an auth that is not a BitbucketAuth',
            'use BitbucketAuth.basicAuth or .bearerToken',
          ),
        };
  }

  private readonly fields: Value;

  private constructor(fields: object) {
    this.fields = capture(fields);
  }
}

markClass(BitbucketAuth, 'BitbucketAuth');

export function withAuth({ auth, ...same }: { readonly auth?: BitbucketAuth }): object {
  return auth == null ? same : { ...same, ...BitbucketAuth._render(auth) };
}
