// Prints, as JSON, what becomes of each of some Go values in Helm values: the YAML text, or the error.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	argocd "github.com/cdktf-argocd/cdktf-argocd-go/cdktfargocd"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

type object = map[string]any

type image struct {
	Tag string `json:"tag"`
}

type optional struct {
	Tag    string `json:"tag,omitempty"`
	Digest string `json:"digest,omitempty"`
}

type partlyTagged struct {
	Tag    string `json:"tag"`
	Digest string
}

type untagged struct {
	Tag string
}

func render(value any) (result string) {
	defer func() {
		if problem := recover(); problem != nil {
			result = fmt.Sprint("error: ", problem)
		}
	}()
	manifest := argocd.ArgoApplication_Render(&argocd.RenderOptions{
		Name: jsii.String("web"),
		Source: argocd.Source_Helm(&argocd.HelmSourceOptions{
			RepoUrl: jsii.String("https://git.example.com/apps.git"),
			Path:    jsii.String("web"),
			Values:  &object{"a": value, "z": 1},
		}),
	})
	return (*manifest)["spec"].(object)["source"].(object)["helm"].(object)["values"].(string)
}

func main() {
	defer jsii.Close()

	results := map[string]string{}
	for name, value := range (object{
		"nil":                   nil,
		"nil deep inside":       []object{{"b": nil}},
		"nil in a struct":       &struct{ Extra object }{object{"b": nil}},
		"nil pointer":           map[string]*string{"b": nil},
		"nil in a list":         []any{1, nil},
		"null token":            cdktf.Token_NullValue(),
		"typed map":             map[string][]int{"b": {1}},
		"struct":                image{Tag: "1"},
		"struct pointer":        &image{Tag: "1"},
		"struct with omitempty": &optional{Tag: "1"},
		"time":                  time.Unix(0, 0),
		"struct without tags":   &untagged{Tag: "1"},
		"struct with some tags": &partlyTagged{Tag: "1", Digest: "a"},
		"any key":               map[any]any{"b": 1},
		"large integer":         int64(9007199254740993),
		"integer key":           map[int]string{80: "http"},
	}) {
		results[name] = render(value)
	}
	json.NewEncoder(os.Stdout).Encode(results)
}
