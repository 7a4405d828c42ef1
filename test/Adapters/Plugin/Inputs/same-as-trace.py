"""Usage: same-as-trace.py PROFILE TRACE. Compares with clang's -ftime-trace."""

import collections
import json
import os
import sys

with open(sys.argv[1]) as file:
    profile = json.load(file)
with open(sys.argv[2]) as file:
    events = [e for e in json.load(file)["traceEvents"] if e["ph"] != "e"]


def traced(*names):
    return [e["args"]["detail"] for e in events if e["name"] in names]


def ours(kind):
    return {s["name"]: s["count"] for s in profile["subjects"] if s["kind"] == kind}


counts = {p["name"]: p["count"] for p in profile["phases"]}
assert counts["instantiate class"] == len(traced("InstantiateClass")) > 100
assert counts["instantiate function"] == len(traced("InstantiateFunction")) > 20
assert ours("header") == collections.Counter(map(os.path.realpath, traced("Source")))
named = set(ours("instantiation")) - {"(others)"}
assert len(named) > 50
assert named <= set(traced("InstantiateClass", "InstantiateFunction"))
