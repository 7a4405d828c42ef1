"""Usage: same-codegen-counts.py PROFILE LOG. Compares with -debug-pass=Executions."""

import collections
import json
import re
import sys

with open(sys.argv[1]) as file:
    phases = json.load(file)["phases"]
ours = {p["name"]: p["count"] for p in phases if p["group"] == "codegen"}
with open(sys.argv[2]) as file:
    theirs = collections.Counter(re.findall(r"Executing Pass '(.*?)' on ", file.read()))
del theirs["Function Pass Manager"]
modules = theirs["Pre-ISel Intrinsic Lowering"]
theirs.update(["code generation", "finish object file"] * modules)

if len(theirs) < 30:
    sys.exit(f"the log names only {len(theirs)} passes")
if ours != theirs:
    sys.exit(f"counts differ: {sorted(set(ours.items()) ^ set(theirs.items()))}")
