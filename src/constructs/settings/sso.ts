import { yamlText } from './yaml-text';
import { markClass } from '../../values/marker';
import { Fault } from '../../values/value';

/** The options of `Sso.oidc`. */
export interface OidcOptions {
  /** The provider's name on the sign-in button. */
  readonly name: string;

  /** The URL of the provider. */
  readonly issuer: string;

  /** The id of Argo CD's client at the provider. */
  readonly clientId: string;

  /**
   * The client's secret: `$key` for a key of `argocd-secret`, `$name:key` for one of another Secret, or a token.
   * @default - none, as for a public client with `enablePkceAuthentication`
   */
  readonly clientSecret?: string;

  /**
   * The id of a separate client for the `argocd` program.
   * @default - `clientId`
   */
  readonly cliClientId?: string;

  /**
   * The scopes to ask for.
   * @default - openid, profile, email and groups
   */
  readonly requestedScopes?: string[];

  /**
   * The claims to ask for in the ID token, such as `{ groups: { essential: true } }`.
   * @default - none
   */
  readonly requestedIdTokenClaims?: Record<string, any>;

  /**
   * Use PKCE when a user signs in.
   * @default false
   */
  readonly enablePkceAuthentication?: boolean;

  /**
   * Where a user is sent after signing out, to end the provider's session too.
   * @default - only Argo CD's session ends
   */
  readonly logoutUrl?: string;

  /**
   * The certificate authority of the provider, in PEM.
   * @default - the system's
   */
  readonly rootCa?: string;

  /**
   * Further keys of `oidc.config`, under Argo CD's names, such as `allowedAudiences`.
   * @default - none
   */
  readonly extra?: Record<string, any>;
}

/** One identity provider behind Dex. */
export interface DexConnector {
  /** Dex's name for the kind of provider, such as `github`, `saml` or `ldap`. */
  readonly type: string;

  /** An id that no other connector has. */
  readonly id: string;

  /** The provider's name on the sign-in page. */
  readonly name: string;

  /** The connector's settings, under Dex's names. A secret in it is given like the `clientSecret` of `Sso.oidc`. */
  readonly config: Record<string, any>;
}

/** An `Sso` as plain data. */
export interface SsoChoice {
  readonly oidc?: OidcOptions;
  readonly dex?: DexConnector[];
}

/** How users sign in. */
export class Sso {
  /** With an OpenID Connect provider, such as Okta, Keycloak or Entra ID. */
  public static oidc(options: OidcOptions): Sso {
    return new Sso({ oidc: options ?? {} });
  }

  /**
   * Through the Dex that comes with Argo CD, for providers such as GitHub, SAML and LDAP.
   * @param connectors - one for each provider
   */
  public static dex(connectors: DexConnector[]): Sso {
    return connectors?.length
      ? new Sso({ dex: connectors })
      : new Sso(new Fault('needs a list with a connector', 'write it as Sso.dex([{ type, id, name, config }])'));
  }

  /**
   * The choice as plain data. Any other argument gives an error at synth.
   * @internal
   */
  public static _render(sso: Sso): unknown {
    return sso instanceof Sso ? sso.choice : new Fault('is not an Sso', 'make it with Sso.oidc or Sso.dex');
  }

  private constructor(private readonly choice: SsoChoice | Fault) {}
}

markClass(Sso, 'Sso');

/** The keys of `argocd-cm` for single sign-on. */
export function ssoKeys({ oidc, dex }: SsoChoice): object {
  return { 'oidc.config': oidc && yamlText(oidcConfig(oidc)), 'dex.config': dex && yamlText({ connectors: dex }) };
}

function oidcConfig(oidc: OidcOptions): object {
  return {
    name: oidc.name,
    issuer: oidc.issuer,
    clientID: oidc.clientId,
    clientSecret: oidc.clientSecret,
    cliClientID: oidc.cliClientId,
    requestedScopes: oidc.requestedScopes,
    requestedIDTokenClaims: oidc.requestedIdTokenClaims,
    enablePKCEAuthentication: oidc.enablePkceAuthentication,
    logoutURL: oidc.logoutUrl,
    rootCA: oidc.rootCa,
    ...oidc.extra,
  };
}
