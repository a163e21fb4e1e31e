#!/usr/bin/env python
# The wheel's `cdktf-argocd` command. The one that jsii writes first loads cdktf and the Kubernetes provider, which takes many seconds.
import importlib.util
import pathlib
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile

node = shutil.which("node")
if not node:
    print("cdktf-argocd: node is not on PATH; install Node.js 20 or later", file=sys.stderr)
    sys.exit(2)

package = pathlib.Path(importlib.util.find_spec("cdktf_argocd").origin).parent
with tempfile.TemporaryDirectory() as folder, tarfile.open(next(package.glob("_jsii/*.tgz"))) as archive:
    program = pathlib.Path(folder, "cdktf-argocd.cjs")
    program.write_bytes(archive.extractfile("package/lib/bin/cdktf-argocd.cjs").read())
    child = subprocess.Popen([node, program, *sys.argv[1:]])
    for interrupt in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interrupt, lambda number, _frame: child.send_signal(number))
    code = child.wait()
sys.exit(code if code >= 0 else 128 - code)
