"""Prints the shell commands of a GitHub Actions or GitLab CI file, in order."""

import sys

import yaml

with open(sys.argv[1], encoding="utf-8") as file:
    recipe = yaml.safe_load(file)
for job in recipe.get("jobs", recipe).values():
    steps = [step["run"] for step in job.get("steps", []) if "run" in step]
    print(*steps, *job.get("script", []), sep="\n")
