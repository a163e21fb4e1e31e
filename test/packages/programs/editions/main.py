# Deploys imported.py, which `convert` writes.
from cdktn import App, TerraformStack
from cdktn_argocd import ArgoCd, KubectlProvider
from imported import Imported

app = App()
stack = TerraformStack(app, "converted")
Imported(ArgoCd(stack, "argo", provider=KubectlProvider(stack, "kubectl")), "imported")
app.synth()
