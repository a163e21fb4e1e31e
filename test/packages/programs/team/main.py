"""Prints, as JSON, what rules written in Python find, and the merged values. It also writes the folder apps/."""

import json

import jsii
from cdktf import App, TerraformStack, TerraformVariable, Token
from cdktf_argocd import *


@jsii.implements(IRule)
class NoLatestTag:
    id = property(lambda self: "acme/no-latest-tag")

    def check(self, *, path, manifest, sources, helm_values, helm_values_by_source):
        if manifest["kind"] == "AppProject":
            raise ValueError("no projects")
        if helm_values["image"]["tag"] != "latest" or sources[0].helm_values != helm_values or sources[0].field != "spec.source":
            return []
        return [RuleFinding(field="image.tag", problem=f"is latest in {manifest['metadata']['name']}", fix="pin it", level=FindingLevel.WARNING)]


stack = TerraformStack(App(), "team")
argo = ArgoCd(
    stack,
    "argo",
    provider=KubectlProvider(stack, "kubectl"),
    defaults={"project": "shop", "subscriptions": [{"trigger": "on-sync-failed", "service": "slack", "recipients": ["ops"]}]},
    rules=[NoLatestTag()],
)
layers = [{"image": {"repository": "web", "tag": "1"}, "gone": Token.null_value()}, {"image": {"tag": "latest"}}]
source = Source.helm(repo_url="https://charts.example.com", chart="web", target_revision="1.0.0", value_layers=layers)
web = ArgoApplication(argo, "web", source=source)
annotations = web.to_manifest()["metadata"]["annotations"]
web.add_helm_values({"replicas": TerraformVariable(stack, "replicas").number_value})
ArgoProject(argo, "other")
ArgoApplication.forget(stack, "old")

folder = ArgoManifests(App(), "gitops", outdir="apps")
ArgoApplication(folder, "cart", source=source)
folder.write()

findings = [[found.path, found.rule_id, found.level.name, found.message] for found in ArgoTesting.findings(stack)]
print(json.dumps({"findings": findings, "image": web.helm_values()["image"], "annotations": annotations}))
