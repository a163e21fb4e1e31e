// Prints, as JSON, what rules written in Go find, and the merged values. It also writes the folder apps/.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/aws/jsii-runtime-go"
	argocd "github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

type object = map[string]any

type noLatestTag struct{ id string }

func (rule *noLatestTag) Id() *string {
	return &rule.id
}

func (rule *noLatestTag) Check(subject *argocd.RuleSubject) *[]*argocd.RuleFinding {
	findings := []*argocd.RuleFinding{}
	for _, source := range *subject.Sources {
		if image, ok := (*source.HelmValues)["image"].(object); !ok || image["tag"] != "latest" {
			continue
		}
		findings = append(findings, &argocd.RuleFinding{
			Field:   jsii.String("image.tag"),
			Problem: jsii.String(fmt.Sprint("is latest in ", (*subject.Manifest)["metadata"].(object)["name"])),
			Fix:     jsii.String("pin it"),
			Level:   argocd.FindingLevel_WARNING,
		})
	}
	return &findings
}

func main() {
	defer jsii.Close()

	stack := cdktf.NewTerraformStack(cdktf.NewApp(nil), jsii.String("team"))
	subscription := argocd.Subscription{Trigger: jsii.String("on-sync-failed"), Service: jsii.String("slack"), Recipients: jsii.Strings("ops")}
	argo := argocd.NewArgoCd(stack, jsii.String("argo"), &argocd.ArgoCdProps{
		Provider: argocd.NewKubectlProvider(stack, jsii.String("kubectl"), nil),
		Defaults: &argocd.ApplicationDefaults{Project: jsii.String("shop"), Subscriptions: &[]*argocd.Subscription{&subscription}},
		Rules:    &[]argocd.IRule{&noLatestTag{"acme/no-latest-tag"}},
	})
	source := argocd.Source_Helm(&argocd.HelmSourceOptions{
		RepoUrl:        jsii.String("https://charts.example.com"),
		Chart:          jsii.String("web"),
		TargetRevision: jsii.String("1.0.0"),
		ValueLayers:    &[]*object{{"image": object{"repository": "web", "tag": "1"}, "gone": cdktf.Token_NullValue()}, {"image": object{"tag": "latest"}}},
	})
	web := argocd.NewArgoApplication(argo, jsii.String("web"), &argocd.ArgoApplicationProps{Source: source})
	annotations := (*web.ToManifest())["metadata"].(object)["annotations"]
	replicas := cdktf.NewTerraformVariable(stack, jsii.String("replicas"), &cdktf.TerraformVariableConfig{})
	web.AddHelmValues(&object{"replicas": replicas.NumberValue()}, nil)
	argocd.NewArgoProject(argo, jsii.String("other"), nil)
	argocd.ArgoApplication_Forget(stack, jsii.String("old"), nil)

	folder := argocd.NewArgoManifests(cdktf.NewApp(nil), jsii.String("gitops"), &argocd.ArgoManifestsProps{Outdir: jsii.String("apps")})
	argocd.NewArgoApplication(folder, jsii.String("cart"), &argocd.ArgoApplicationProps{Source: source})
	folder.Write()

	findings := [][]any{}
	for _, found := range *argocd.ArgoTesting_Findings(stack) {
		findings = append(findings, []any{found.Path, found.RuleId, found.Level, found.Message})
	}
	json.NewEncoder(os.Stdout).Encode(object{"findings": findings, "image": (*web.HelmValues(nil))["image"], "annotations": annotations})
}
