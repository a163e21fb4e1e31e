"""What main.ts declares. Structs are written as dicts here; the example has the classes."""

import cdktf_argocd as argocd
from cdktf import App, Fn, TerraformOutput, TerraformStack, TerraformVariable, Token
from cdktf_cdktf_provider_kubernetes.provider import KubernetesProvider

REPO = "https://git.example.com/apps.git"

app = App()
stack = TerraformStack(app, "everything")
provider = KubernetesProvider(stack, "kubernetes", alias="hub")
text = TerraformVariable(stack, "text", type="string")
count = TerraformVariable(stack, "amount", type="number")
flag = TerraformVariable(stack, "flag", type="bool")
names = TerraformVariable(stack, "names", type="list(string)")
tags = TerraformVariable(stack, "tags", type="map(string)")
secret = TerraformVariable(stack, "secret", type="string", sensitive=True)

settings = argocd.ArgoSettings(
    stack,
    "settings",
    url="https://argocd.example.com",
    sso=argocd.Sso.dex([{"type": "github", "id": "github", "name": "GitHub", "config": {"clientID": text.string_value, "clientSecret": secret.string_value}}]),
    rbac={"roles": [{"name": "dev", "groups": names.list_value, "policies": [argocd.RolePolicy.allow(resource=argocd.PolicyResource.GPG_KEYS, action="get")]}]},
    notifications={"slack": {"token": "$slack"}, "webhooks": {"my_ci": {"url": "https://ci.example.com", "headers": {"b": "2", "a": "1"}}}},
    extra={"configs": {"cm": {"admin.enabled": False}}},
)
TerraformOutput(stack, "values", value=settings.helm_values_yaml(), sensitive=True)

argo = argocd.ArgoCd(stack, "argo", namespace="gitops", version="3.1", provider=provider, settings=settings)

cluster = argocd.ArgoCluster(
    argo,
    "prod",
    server="https://prod.example.com",
    auth=argocd.ClusterAuth.exec(api_version="client.authentication.k8s.io/v1", command="login", args=["--prod"], env={"MY_REGION": "eu"}),
    tls_client_config={"server_name": "api.example.com"},
    shard=0,
)
repository = argocd.ArgoRepository(
    argo,
    "apps",
    url=REPO,
    type=argocd.RepositoryType.GIT,
    auth=argocd.RepositoryAuth.github_app(app_id=123456789, installation_id=9876543210, private_key=secret.string_value),
)
argocd.ArgoRepositoryCredentials(
    argo,
    "git",
    url="https://git.example.com/",
    auth=argocd.RepositoryAuth.password(username="deploy", password=secret.string_value),
)

team = argocd.ArgoProject(
    argo,
    "team",
    source_repos=["*"],
    destinations=[{"server": cluster.server, "namespace": "*"}],
    destination_service_accounts=[{"server": cluster.server, "namespace": "web", "default_service_account": "deployer"}],
    cluster_resource_whitelist=[{"group": "", "kind": "Namespace"}],
    roles=[{"name": "ci", "policies": [argocd.RolePolicy.allow(resource=argocd.PolicyResource.APPLICATIONS, action="sync")]}],
    sync_windows=[argocd.SyncWindow.deny(schedule="0 22 * * *", duration="8h", applications=["*"], manual_sync=True)],
)
team.add_destination(name="in-cluster", namespace="tools")

child = argocd.ArgoApplication.render(
    name="child",
    source=argocd.Source.helm(repo_url=REPO, path="child", target_revision=text.string_value, values={"gone": Token.null_value()}),
    destination={"namespace": "child"},
    revision_history_limit=count.number_value,
)

web = argocd.ArgoApplication(
    argo,
    "web",
    project=team.name,
    source=argocd.Source.helm(
        repo_url=repository.url,
        path="web",
        target_revision=f"v{text.string_value}",
        value_files=names.list_value,
        parameters={"image.tag": text.string_value},
        values={
            "apps": [child],
            "camelCase": {"dotted.key": 1.5, "snake_case": [[1, 2], {"deep": [True, Token.null_value()]}]},
            "empty": {"list": [], "map": {}, "no": False, "text": "", "zero": 0},
            "gone": Token.null_value(),
            "literal": 'é 日本 😀 "${HOME}" %{x} \\ \n',
            "tokens": {
                "count": count.number_value,
                "flag": flag.boolean_value,
                "names": names.list_value,
                "upper": Fn.upper(text.string_value),
                "whole": tags.value,
            },
        },
    ),
    destination={"server": cluster.server, "namespace": "web"},
    labels=Token.as_string_map(tags.value),
    sync_policy={
        "automated": {},
        "sync_options": {"validate": False, "prune_propagation_policy": argocd.PrunePropagationPolicy.BACKGROUND},
        "retry": {"limit": count.number_value},
    },
    ignore_differences=[{"group": "apps", "kind": "Deployment", "jsonPointers": ["/spec/replicas"], "jq_path_expressions": [".spec.paused"]}],
    revision_history_limit=0,
    deletion_policy=argocd.DeletionPolicy.CASCADE_BACKGROUND,
    wait=True,
    wait_options={"health": [argocd.HealthStatus.HEALTHY, argocd.HealthStatus.SUSPENDED]},
    timeouts={"create": "20m"},
)
web.add_ignore_differences(kind="Service", managed_fields_managers=["mesh"])
web.subscribe("on-sync-failed", "slack", "ops", "web")

shop = argocd.ArgoApplication(
    argo,
    "shop",
    source=argocd.Source.kustomize(
        repo_url=REPO,
        path="shop",
        replicas={"shop": 3},
        patches=[{"path": "patch.yaml", "target": {"kind": "Deployment", "label_selector": "tier=web"}}],
    ),
    destination={"namespace": "shop"},
    revision_history_limit=3,
    depends_on=[web],
)
shop.add_override("/spec/info", [{"name": "Owner", "value": "shop"}])
shop.add_override("/spec/revisionHistoryLimit", None)
shop.resource.add_override("lifecycle.prevent_destroy", True)

argocd.ArgoApplicationSet(
    argo,
    "fleet",
    go_template=True,
    generators=[
        argocd.Generator.matrix(
            generators=[
                argocd.Generator.list(elements=[{"app_name": "web", "settings": {"replicaCount": 2}}]),
                argocd.Generator.clusters(
                    selector={"match_expressions": [{"key": "env", "operator": argocd.SelectorOperator.NOT_IN, "values": ["dev"]}]}
                ),
            ]
        )
    ],
    template={
        "name": "{{.app_name}}-{{.name}}",
        "labels": {"env": "prod"},
        "source": argocd.Source.git(repo_url=REPO, path="{{.app_name}}"),
        "destination": {"server": "{{.server}}", "namespace": "fleet"},
        "ignore_differences": [{"kind": "Service", "json_pointers": ["/spec/ports"]}],
    },
    strategy=argocd.ApplicationSetStrategy.rolling_sync(
        steps=[{"match_expressions": [{"key": "env", "operator": argocd.SelectorOperator.IN, "values": ["prod"]}], "max_update_percent": 25}]
    ),
)

included = argocd.ArgoInclude(argo, "included", path="everything/included.yaml")
included.application("legacy").add_label("count", str(len(included.applications)))

TerraformOutput(stack, "health", value=argocd.ArgoApplicationStatus(argo, "status", name=shop.name).health)
TerraformOutput(stack, "path", value=shop.to_manifest()["spec"]["source"]["path"])

app.synth()
