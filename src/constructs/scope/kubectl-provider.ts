import { TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { Synthesis } from '../../synth/synthesis';
import { Block, Body, hclBody, jsonBody } from '../../terraform/block';
import { hcl } from '../../terraform/expression';
import { bindTokens } from '../../terraform/tokens';
import { capture } from '../../values/capture';
import { Expression, Fault, isTree, Tree, Value } from '../../values/value';

/** A program that prints the credentials for the cluster, such as `aws eks get-token`. */
export interface KubectlProviderExec {
  /** The version of the credentials that it prints, such as `client.authentication.k8s.io/v1beta1`. */
  readonly apiVersion: string;

  /** The program. */
  readonly command: string;

  /**
   * The program's arguments.
   * @default - none
   */
  readonly args?: string[];

  /**
   * More variables for its environment.
   * @default - none
   */
  readonly env?: Record<string, string>;
}

/**
 * The props of `KubectlProvider`. Pass each secret as a token, such as a sensitive variable, to keep it out of
 * cdk.tf.json.
 */
export interface KubectlProviderProps {
  /**
   * The name that tells this provider from the stack's other kubectl providers.
   * @default - this is the stack's default kubectl provider
   */
  readonly alias?: string;

  /**
   * The kubeconfig file.
   * @default - `KUBE_CONFIG`, `KUBECONFIG` or `KUBE_CONFIG_PATH` from the environment, else `~/.kube/config`
   */
  readonly configPath?: string;

  /**
   * Several kubeconfig files, which are merged as kubectl merges them. Give this or `configPath`.
   * @default - only `configPath` is read
   */
  readonly configPaths?: string[];

  /**
   * The context in the kubeconfig.
   * @default - `KUBE_CTX` from the environment, else the current context
   */
  readonly configContext?: string;

  /**
   * The user in the kubeconfig.
   * @default - `KUBE_CTX_AUTH_INFO` from the environment, else that of the context
   */
  readonly configContextAuthInfo?: string;

  /**
   * The cluster in the kubeconfig.
   * @default - `KUBE_CTX_CLUSTER` from the environment, else that of the context
   */
  readonly configContextCluster?: string;

  /**
   * Read the kubeconfig. Turn it off where `host` and the credentials are given, or the kubeconfig's settings are mixed
   * with them.
   * @default - `KUBE_LOAD_CONFIG_FILE` from the environment, else true; with `exec` no kubeconfig is read
   */
  readonly loadConfigFile?: boolean;

  /**
   * The URL of the cluster's API server.
   * @default - `KUBE_HOST` from the environment, else that of the kubeconfig
   */
  readonly host?: string;

  /**
   * The certificate authority of the API server, as PEM text.
   * @default - `KUBE_CLUSTER_CA_CERT_DATA` from the environment, else that of the kubeconfig
   */
  readonly clusterCaCertificate?: string;

  /**
   * The name that the API server's certificate must have.
   * @default - `KUBE_TLS_SERVER_NAME` from the environment, else the server's host
   */
  readonly tlsServerName?: string;

  /**
   * Do not verify the API server's certificate.
   * @default - `KUBE_INSECURE` from the environment, else false
   */
  readonly insecure?: boolean;

  /**
   * The URL of the proxy to reach the cluster through: `http`, `https` or `socks5`.
   * @default - `KUBE_PROXY_URL` from the environment, else that of the kubeconfig
   */
  readonly proxyUrl?: string;

  /**
   * A bearer token.
   * @default - `KUBE_TOKEN` from the environment, else that of the kubeconfig
   */
  readonly token?: string;

  /**
   * A TLS client certificate, as PEM text.
   * @default - `KUBE_CLIENT_CERT_DATA` from the environment, else that of the kubeconfig
   */
  readonly clientCertificate?: string;

  /**
   * The client certificate's private key, as PEM text.
   * @default - `KUBE_CLIENT_KEY_DATA` from the environment, else that of the kubeconfig
   */
  readonly clientKey?: string;

  /**
   * The user, for HTTP basic authentication.
   * @default - `KUBE_USER` from the environment, else that of the kubeconfig
   */
  readonly username?: string;

  /**
   * The password, for HTTP basic authentication.
   * @default - `KUBE_PASSWORD` from the environment, else that of the kubeconfig
   */
  readonly password?: string;

  /**
   * A program that prints the credentials. The provider then reads no kubeconfig, so give `host` too.
   * @default - none
   */
  readonly exec?: KubectlProviderExec;

  /**
   * How often a create or an update that fails is tried again, as for a CRD that the same deploy installs.
   * @default 1
   */
  readonly applyRetryCount?: number;

  /**
   * Let a plan pass while the cluster's address is unknown. The provider has this setting from 2.4 on; up to 2.2 it
   * always does so.
   * @default - nothing is written
   */
  readonly lazyLoad?: boolean;

  /**
   * The versions of `alekc/kubectl` that Terraform may install. All kubectl providers of a stack must agree on it.
   * @default - `>= 2.1.3, < 2.3.0`, or `~> 2.4` if `lazyLoad` is given
   */
  readonly versionConstraint?: string;
}

/**
 * From 2.3 on, the provider refuses to plan for a cluster whose address is unknown, unless it has `lazy_load`, which
 * came with 2.4.
 */
const VERSIONS = '>= 2.1.3, < 2.3.0';
const VERSIONS_WITH_LAZY_LOAD = '~> 2.4';

const ARGUMENTS: Record<Exclude<keyof KubectlProviderProps, 'alias' | 'versionConstraint'>, string> = {
  applyRetryCount: 'apply_retry_count',
  clientCertificate: 'client_certificate',
  clientKey: 'client_key',
  clusterCaCertificate: 'cluster_ca_certificate',
  configContext: 'config_context',
  configContextAuthInfo: 'config_context_auth_info',
  configContextCluster: 'config_context_cluster',
  configPath: 'config_path',
  configPaths: 'config_paths',
  exec: 'exec',
  host: 'host',
  insecure: 'insecure',
  lazyLoad: 'lazy_load',
  loadConfigFile: 'load_config_file',
  password: 'password',
  proxyUrl: 'proxy_url',
  tlsServerName: 'tls_server_name',
  token: 'token',
  username: 'username',
};
const EXEC_ARGUMENTS: Record<keyof KubectlProviderExec, string> = {
  apiVersion: 'api_version',
  args: 'args',
  command: 'command',
  env: 'env',
};

/**
 * The Terraform provider `alekc/kubectl`. Objects that are given it are deployed by `kubectl_manifest`, the fast back
 * end.
 */
export class KubectlProvider extends TerraformProvider {
  private readonly settings: Tree;
  private aliasName?: string;

  constructor(scope: Construct, id: string, props: KubectlProviderProps = {}) {
    const { alias, versionConstraint, ...settings } = props;
    const providerVersionConstraint =
      versionConstraint ?? (props.lazyLoad == null ? VERSIONS : VERSIONS_WITH_LAZY_LOAD);
    super(scope, id, {
      terraformResourceType: 'kubectl',
      terraformProviderSource: 'alekc/kubectl',
      terraformGeneratorMetadata: { providerName: 'kubectl', providerVersionConstraint },
    });
    this.aliasName = alias;
    // Terraform needs the aliased copy of this provider to delete the stack's last object.
    Synthesis.of(this.cdktfStack);
    this.settings = capture(settings) as Tree;
    this.node.addValidation({ validate: () => [...settingErrors(this.boundSettings()), ...this.versionErrors()] });
  }

  /** The name that tells this provider from the stack's other kubectl providers. */
  public get alias(): string | undefined {
    return this.aliasName;
  }

  public set alias(value: string | undefined) {
    this.aliasName = value;
  }

  /** The provider's arguments for the JSON output. */
  protected synthesizeAttributes(): Record<string, any> {
    return jsonBody(this.body());
  }

  /** The provider's arguments for the HCL output. */
  protected synthesizeHclAttributes(): Record<string, any> {
    return hclBody(this.body());
  }

  private boundSettings(): Tree {
    return bindTokens(this, this.settings) as Tree;
  }

  private body(): Body {
    const settings = this.boundSettings();
    // cdktf asks for the output once before it validates.
    if (settingErrors(settings).length) return {};
    const { exec, configPaths } = settings;
    return {
      ...renamed(settings, ARGUMENTS),
      // The provider reads config_paths only if config_path is empty, and that defaults to ~/.kube/config.
      ...(configPaths ? { config_path: '' } : {}),
      exec: isTree(exec) ? execBlock(exec) : undefined,
    };
  }

  /** A stack has one constraint for each provider, and cdktf would keep the last without a word. */
  private versionErrors(): string[] {
    const [first] = TerraformStack.of(this)
      .allProviders()
      .filter((provider) => provider instanceof KubectlProvider);
    const [own, other] = [this, first].map(
      (provider) => provider.terraformGeneratorMetadata?.providerVersionConstraint,
    );
    return own === other
      ? []
      : [`needs alekc/kubectl "${own}", but ${first.node.path} needs "${other}"; give both the same versionConstraint`];
  }
}

/** No message shows a value, since most are credentials. */
function settingErrors(settings: Tree): string[] {
  const { exec, configPath, configPaths } = settings;
  const errors = propErrors(settings, ARGUMENTS, '');
  if (configPath && configPaths) errors.push("'configPaths' would be ignored beside configPath; keep one of them");
  if (exec == null) return errors;
  if (!isTree(exec)) {
    return [
      ...errors,
      "'exec' must be one object that is known at synth; write it out, with tokens only for the values inside it",
    ];
  }
  const missing = ['apiVersion', 'command']
    .filter((name) => !exec[name])
    .map((name) => `'exec.${name}' is required; give it`);
  return [...errors, ...propErrors(exec, EXEC_ARGUMENTS, 'exec.'), ...missing];
}

function propErrors(props: Tree, known: Record<string, string>, prefix: string): string[] {
  return Object.entries(props).flatMap(([name, value]) => {
    if (!Object.hasOwn(known, name)) {
      return `'${prefix}${name}' is not a prop of KubectlProvider; give one of ${Object.keys(known).join(', ')}`;
    }
    const items = name === 'exec' ? [] : isTree(value) ? Object.values(value) : [value].flat();
    return items
      .filter((item) => item instanceof Fault)
      .map(({ problem, fix }) => `'${prefix}${name}' ${problem}; ${fix}`);
  });
}

function renamed(props: Tree, names: Record<string, string>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(props)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [names[name], value]),
  );
}

function execBlock(exec: Tree): Block {
  // cdktf puts every key of a provider's arguments in snake case, so the variables go as one expression.
  return new Block({ ...renamed(exec, EXEC_ARGUMENTS), env: exec.env ? new Expression(hcl(exec.env)) : undefined });
}
