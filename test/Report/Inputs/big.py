"""Prints a profile of N phases in which each node has FANOUT children."""

import json
import sys

size, fanout = map(int, sys.argv[1:])
parents = [(i - 1) // fanout for i in range(size)]
inclusive = [1000] * size
for i in reversed(range(1, size)):
    inclusive[parents[i]] += inclusive[i]

phases, tree = [], []
for i in range(size):
    figures = {"count": 1, "self_ns": 1000, "inclusive_ns": inclusive[i]}
    phases.append({"name": f"p{i:06}", **figures})
    tree.append({"phase": i, **figures, **({"parent": parents[i]} if i else {})})
print(json.dumps({"format": "phasetime", "version": 1, "phases": phases, "tree": tree}))
