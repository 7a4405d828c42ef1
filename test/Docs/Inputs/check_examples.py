"""Runs the `console` blocks of Markdown files, and compares their output.

A block holds `$ command` lines, each followed by what it prints on standard
output and standard error. A line of `...` stands for any number of lines, and
`...` at the end of a line for the rest of it. A block after "Save this as
`FILE`:" is written to that file. Each page's commands run in a scratch folder
that links to `examples` and `test` in SOURCE, unless SOURCE is empty.

Usage: check_examples.py SOURCE PAGE...
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile

# Ends a command's output, and keeps its exit status for the next.
SEPARATE = r"""(status=$?; printf '\0'; exit "$status")"""


def examples(text):
    for name, saved, block in re.findall(
        r"^Save this as `([^`]+)`:\n\n```\S*\n(.*?)^```|^```console\n(.*?)^```",
        text,
        re.S | re.M,
    ):
        if name:
            yield f"printf %s {shlex.quote(saved)} > {shlex.quote(name)}", ""
        yield from re.findall(
            r"^\$ ((?:[^\n]*\\\n)*[^\n]*)\n(.*?)(?=^\$ |\Z)", block, re.S | re.M
        )


def line_pattern(line):
    if line.strip() == "...":
        return r"(?:.*\n)*?"
    if line.endswith("..."):
        return re.escape(line.removesuffix("...")) + r".*\n"
    return re.escape(line.rstrip()) + r" *\n"


def matches(expected, actual):
    pattern = "".join(map(line_pattern, expected.rstrip("\n").splitlines()))
    return re.fullmatch(pattern + r"\n*", actual) is not None


def run(source, commands):
    """Returns what each command prints. They share one shell."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in ["examples", "test"] if source else []:
            os.symlink(os.path.join(source, name), os.path.join(scratch, name))
        output = subprocess.run(
            ["bash", "-c", "".join(f"{c}\n{SEPARATE}\n" for c in commands)],
            cwd=scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
    return output.split("\0") + ["(the shell had exited)"] * len(commands)


def check_file(source, path):
    with open(path, encoding="utf-8") as file:
        found = list(examples(file.read()))
    outputs = run(source, [command for command, _ in found])
    failures = 0
    for (command, expected), actual in zip(found, outputs):
        if not matches(expected, actual):
            print(f"{path}: $ {command}\nprinted:\n{actual}")
            failures += 1
    return len(found), failures


if __name__ == "__main__":
    results = [check_file(sys.argv[1], path) for path in sys.argv[2:]]
    total, failed = map(sum, zip(*results))
    print(f"{total} examples, {failed} wrong")
    sys.exit(failed > 0)
