"""Usage: agree.py PROFILE OUTPUT

Checks that a JSON profile has as many compiles of each tier as the VM printed,
under -XX:+CITime or --trace-opt, and as many deoptimisations if it printed them.
"""

import collections
import json
import re
import sys

with open(sys.argv[1]) as file:
    profile = json.load(file)
with open(sys.argv[2]) as file:
    output = file.read()

printed = collections.Counter()
pattern = r"(C[12]) {.*standard:.* (\d+) methods; osr:.* (\d+) methods"
for tier, standard, osr in re.findall(pattern, output):
    printed.update({tier: int(standard), f"{tier} OSR": int(osr)})
for target in re.findall(r"completed compiling .*\(target (\w+)", output):
    printed["Maglev" if target == "MAGLEV" else "TurboFan"] += 1
found = collections.Counter(
    {
        kind["kind"]: kind["latency"]["count"] - kind["failed"] - kind["abandoned"]
        for kind in profile["unit_kinds"]
    }
)
if "[bailout" in output:
    printed["deopt"] = output.count("[bailout")
    found["deopt"] = sum(subject["count"] for subject in profile["subjects"])
if not +printed or +printed != +found:
    sys.exit(f"the VM printed {printed}, but the profile has {found}")
