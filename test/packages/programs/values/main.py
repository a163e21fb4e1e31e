"""Evaluates the expressions in a JSON list, and prints a JSON list of their values or errors."""

import datetime
import json
import sys

from cdktf import App, TerraformStack, Token
from cdktf_argocd import *

REPO = "https://git.example.com/apps.git"


def spec(source=Source.git(repo_url=REPO, path="web"), **props):
    return ArgoApplication.render(name="web", source=source, **props)["spec"]


def patches(*items):
    return spec(Source.kustomize(repo_url=REPO, path="web", patches=items))["source"]["kustomize"]["patches"]


def helm(**options):
    return spec(Source.helm(repo_url=REPO, path="web", **options))["source"]["helm"]["values"]


def application():
    return ArgoApplication(TerraformStack(App(), "stack"), "web", source=Source.helm(repo_url=REPO, path="web"))


def evaluate(expression):
    try:
        return eval(expression)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


print(json.dumps([evaluate(expression) for expression in json.loads(sys.argv[1])]))
