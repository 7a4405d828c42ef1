"""Usage: same-counts.py PROFILE LOG. Compares with -debug-pass-manager's log."""

import collections
import json
import re
import sys

with open(sys.argv[1]) as file:
    profile = json.load(file)
ours = {(p["group"], p["name"]): p["count"] for p in profile["phases"]}
with open(sys.argv[2]) as file:
    runs = re.findall(r"^ *Running (pass|analysis): (.*?) on ", file.read(), re.M)
theirs = dict(collections.Counter(runs))

if len(theirs) < 50:
    sys.exit(f"the log names only {len(theirs)} passes")
if ours != theirs:
    sys.exit(f"counts differ: {sorted(set(ours.items()) ^ set(theirs.items()))}")
