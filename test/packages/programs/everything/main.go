// What main.ts declares.
package main

import (
	"strconv"

	"github.com/aws/jsii-runtime-go"
	argocd "github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd"
	"github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12/provider"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

type object = map[string]any

var s = jsii.String
var repo = s("https://git.example.com/apps.git")

func main() {
	defer jsii.Close()

	app := cdktf.NewApp(nil)
	stack := cdktf.NewTerraformStack(app, s("everything"))
	hub := provider.NewKubernetesProvider(stack, s("kubernetes"), &provider.KubernetesProviderConfig{Alias: s("hub")})
	variable := func(name, kind string) cdktf.TerraformVariable {
		return cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Type: &kind})
	}
	text, count, flag := variable("text", "string"), variable("amount", "number"), variable("flag", "bool")
	names, tags := variable("names", "list(string)"), variable("tags", "map(string)")
	secret := cdktf.NewTerraformVariable(stack, s("secret"), &cdktf.TerraformVariableConfig{Type: s("string"), Sensitive: jsii.Bool(true)})

	settings := argocd.NewArgoSettings(stack, s("settings"), &argocd.ArgoSettingsProps{
		Url: s("https://argocd.example.com"),
		Sso: argocd.Sso_Dex(&[]*argocd.DexConnector{{
			Type: s("github"), Id: s("github"), Name: s("GitHub"), Config: &object{"clientID": text.StringValue(), "clientSecret": secret.StringValue()},
		}}),
		Rbac: &argocd.RbacOptions{Roles: &[]*argocd.GlobalRole{{
			Name:     s("dev"),
			Groups:   names.ListValue(),
			Policies: &[]argocd.RolePolicy{argocd.RolePolicy_Allow(&argocd.RolePolicyOptions{Resource: argocd.PolicyResource_GPG_KEYS, Action: s("get")})},
		}}},
		Notifications: &argocd.NotificationOptions{
			Slack:    &argocd.SlackService{Token: s("$slack")},
			Webhooks: &map[string]*argocd.WebhookService{"my_ci": {Url: s("https://ci.example.com"), Headers: &map[string]*string{"b": s("2"), "a": s("1")}}},
		},
		Extra: &object{"configs": object{"cm": object{"admin.enabled": false}}},
	})
	cdktf.NewTerraformOutput(stack, s("values"), &cdktf.TerraformOutputConfig{Value: settings.HelmValuesYaml(), Sensitive: jsii.Bool(true)})

	argo := argocd.NewArgoCd(stack, s("argo"), &argocd.ArgoCdProps{Namespace: s("gitops"), Version: s("3.1"), Provider: hub, Settings: settings})

	cluster := argocd.NewArgoCluster(argo, s("prod"), &argocd.ArgoClusterProps{
		Server: s("https://prod.example.com"),
		Auth: argocd.ClusterAuth_Exec(&argocd.ClusterExecOptions{
			ApiVersion: s("client.authentication.k8s.io/v1"), Command: s("login"), Args: jsii.Strings("--prod"), Env: &map[string]*string{"MY_REGION": s("eu")},
		}),
		TlsClientConfig: &argocd.ClusterTlsOptions{ServerName: s("api.example.com")},
		Shard:           jsii.Number(0),
	})
	repository := argocd.NewArgoRepository(argo, s("apps"), &argocd.ArgoRepositoryProps{
		Url:  repo,
		Type: argocd.RepositoryType_GIT,
		Auth: argocd.RepositoryAuth_GithubApp(&argocd.RepositoryGithubAppOptions{
			AppId: jsii.Number(123456789), InstallationId: jsii.Number(9876543210), PrivateKey: secret.StringValue(),
		}),
	})
	argocd.NewArgoRepositoryCredentials(argo, s("git"), &argocd.ArgoRepositoryCredentialsProps{
		Url:  s("https://git.example.com/"),
		Auth: argocd.RepositoryAuth_Password(&argocd.RepositoryPasswordOptions{Username: s("deploy"), Password: secret.StringValue()}),
	})

	team := argocd.NewArgoProject(argo, s("team"), &argocd.ArgoProjectProps{
		SourceRepos:                jsii.Strings("*"),
		Destinations:               &[]*argocd.ProjectDestination{{Server: cluster.Server(), Namespace: s("*")}},
		DestinationServiceAccounts: &[]*argocd.DestinationServiceAccount{{Server: cluster.Server(), Namespace: s("web"), DefaultServiceAccount: s("deployer")}},
		ClusterResourceWhitelist:   &[]*argocd.ClusterResourceRestriction{{Group: s(""), Kind: s("Namespace")}},
		Roles: &[]*argocd.ProjectRole{{
			Name:     s("ci"),
			Policies: &[]argocd.RolePolicy{argocd.RolePolicy_Allow(&argocd.RolePolicyOptions{Resource: argocd.PolicyResource_APPLICATIONS, Action: s("sync")})},
		}},
		SyncWindows: &[]argocd.SyncWindow{
			argocd.SyncWindow_Deny(&argocd.SyncWindowOptions{Schedule: s("0 22 * * *"), Duration: s("8h"), Applications: jsii.Strings("*"), ManualSync: jsii.Bool(true)}),
		},
	})
	team.AddDestination(&argocd.ProjectDestination{Name: s("in-cluster"), Namespace: s("tools")})

	child := argocd.ArgoApplication_Render(&argocd.RenderOptions{
		Name: s("child"),
		Source: argocd.Source_Helm(&argocd.HelmSourceOptions{
			RepoUrl: repo, Path: s("child"), TargetRevision: text.StringValue(), Values: &object{"gone": cdktf.Token_NullValue()},
		}),
		Destination:          &argocd.Destination{Namespace: s("child")},
		RevisionHistoryLimit: count.NumberValue(),
	})

	web := argocd.NewArgoApplication(argo, s("web"), &argocd.ArgoApplicationProps{
		Project: team.Name(),
		Source: argocd.Source_Helm(&argocd.HelmSourceOptions{
			RepoUrl:        repository.Url(),
			Path:           s("web"),
			TargetRevision: s("v" + *text.StringValue()),
			ValueFiles:     names.ListValue(),
			Parameters:     &map[string]*string{"image.tag": text.StringValue()},
			Values: &object{
				"apps":      []any{child},
				"camelCase": object{"dotted.key": 1.5, "snake_case": []any{[]int{1, 2}, object{"deep": []any{true, cdktf.Token_NullValue()}}}},
				"empty":     object{"list": []any{}, "map": object{}, "no": false, "text": "", "zero": 0},
				"gone":      cdktf.Token_NullValue(),
				"literal":   "é 日本 😀 \"${HOME}\" %{x} \\ \n",
				"tokens": object{
					"count": count.NumberValue(), "flag": flag.BooleanValue(), "names": names.ListValue(),
					"upper": cdktf.Fn_Upper(text.StringValue()), "whole": tags.Value(),
				},
			},
		}),
		Destination: &argocd.Destination{Server: cluster.Server(), Namespace: s("web")},
		Labels:      cdktf.Token_AsStringMap(tags.Value(), nil),
		SyncPolicy: &argocd.SyncPolicy{
			Automated:   &argocd.AutomatedSyncOptions{},
			SyncOptions: &argocd.SyncOptions{Validate: jsii.Bool(false), PrunePropagationPolicy: argocd.PrunePropagationPolicy_BACKGROUND},
			Retry:       &argocd.RetryOptions{Limit: count.NumberValue()},
		},
		IgnoreDifferences: &[]*argocd.IgnoreDifferences{
			{Group: s("apps"), Kind: s("Deployment"), JsonPointers: jsii.Strings("/spec/replicas"), JqPathExpressions: jsii.Strings(".spec.paused")},
		},
		RevisionHistoryLimit: jsii.Number(0),
		DeletionPolicy:       argocd.DeletionPolicy_CASCADE_BACKGROUND,
		Wait:                 jsii.Bool(true),
		WaitOptions:          &argocd.WaitOptions{Health: &[]argocd.HealthStatus{argocd.HealthStatus_HEALTHY, argocd.HealthStatus_SUSPENDED}},
		Timeouts:             &argocd.ArgoTimeouts{Create: s("20m")},
	})
	web.AddIgnoreDifferences(&argocd.IgnoreDifferences{Kind: s("Service"), ManagedFieldsManagers: jsii.Strings("mesh")})
	web.Subscribe(s("on-sync-failed"), s("slack"), s("ops"), s("web"))

	shop := argocd.NewArgoApplication(argo, s("shop"), &argocd.ArgoApplicationProps{
		Source: argocd.Source_Kustomize(&argocd.KustomizeSourceOptions{
			RepoUrl:  repo,
			Path:     s("shop"),
			Replicas: &map[string]*float64{"shop": jsii.Number(3)},
			Patches:  &[]*argocd.KustomizePatch{{Path: s("patch.yaml"), Target: &argocd.KustomizePatchTarget{Kind: s("Deployment"), LabelSelector: s("tier=web")}}},
		}),
		Destination:          &argocd.Destination{Namespace: s("shop")},
		RevisionHistoryLimit: jsii.Number(3),
		DependsOn:            &[]cdktf.ITerraformDependable{web},
	})
	shop.AddOverride(s("/spec/info"), []object{{"name": "Owner", "value": "shop"}})
	shop.AddOverride(s("/spec/revisionHistoryLimit"), cdktf.Token_NullValue())
	shop.Resource().AddOverride(s("lifecycle.prevent_destroy"), true)

	argocd.NewArgoApplicationSet(argo, s("fleet"), &argocd.ArgoApplicationSetProps{
		GoTemplate: jsii.Bool(true),
		Generators: &[]argocd.Generator{argocd.Generator_Matrix(&argocd.MatrixGeneratorOptions{
			Generators: &[]argocd.Generator{
				argocd.Generator_List(&argocd.ListGeneratorOptions{Elements: &[]*object{{"app_name": "web", "settings": object{"replicaCount": 2}}}}),
				argocd.Generator_Clusters(&argocd.ClustersGeneratorOptions{Selector: &argocd.LabelSelector{
					MatchExpressions: &[]*argocd.MatchExpression{{Key: s("env"), Operator: argocd.SelectorOperator_NOT_IN, Values: jsii.Strings("dev")}},
				}}),
			},
		})},
		Template: &argocd.ApplicationTemplate{
			Name:              s("{{.app_name}}-{{.name}}"),
			Labels:            &map[string]*string{"env": s("prod")},
			Source:            argocd.Source_Git(&argocd.GitSourceOptions{RepoUrl: repo, Path: s("{{.app_name}}")}),
			Destination:       &argocd.Destination{Server: s("{{.server}}"), Namespace: s("fleet")},
			IgnoreDifferences: &[]*argocd.IgnoreDifferences{{Kind: s("Service"), JsonPointers: jsii.Strings("/spec/ports")}},
		},
		Strategy: argocd.ApplicationSetStrategy_RollingSync(&argocd.RollingSyncOptions{Steps: &[]*argocd.RollingSyncStep{{
			MatchExpressions: &[]*argocd.MatchExpression{{Key: s("env"), Operator: argocd.SelectorOperator_IN, Values: jsii.Strings("prod")}},
			MaxUpdatePercent: jsii.Number(25),
		}}}),
	})

	included := argocd.NewArgoInclude(argo, s("included"), &argocd.ArgoIncludeProps{Path: s("everything/included.yaml")})
	included.Application(s("legacy")).AddLabel(s("count"), s(strconv.Itoa(len(*included.Applications()))))

	status := argocd.NewArgoApplicationStatus(argo, s("status"), &argocd.ArgoApplicationStatusProps{Name: shop.Name()})
	cdktf.NewTerraformOutput(stack, s("health"), &cdktf.TerraformOutputConfig{Value: status.Health()})
	source := (*shop.ToManifest())["spec"].(object)["source"].(object)
	cdktf.NewTerraformOutput(stack, s("path"), &cdktf.TerraformOutputConfig{Value: source["path"]})

	app.Synth()
}
