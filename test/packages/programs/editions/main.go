// Deploys imported.go, which `convert` writes.
package main

import (
	"github.com/aws/jsii-runtime-go"
	argocd "github.com/cdktf-argocd/cdktf-argocd-go/cdktnargocd"
	"github.com/open-constructs/cdk-terrain-go/cdktn"
)

func main() {
	defer jsii.Close()
	app := cdktn.NewApp(nil)
	stack := cdktn.NewTerraformStack(app, jsii.String("converted"))
	provider := argocd.NewKubectlProvider(stack, jsii.String("kubectl"), nil)
	NewImported(argocd.NewArgoCd(stack, jsii.String("argo"), &argocd.ArgoCdProps{Provider: provider}), "imported")
	app.Synth()
}
