"""Runs the `console` blocks of Markdown files, and compares their output.

A block holds `$ command` lines, each followed by what it prints on standard
output and standard error. A line of `...` stands for any number of lines. Each
file's commands run in a scratch folder that links to `examples` and `test`.
"""

import os
import re
import subprocess
import sys
import tempfile


def examples(text):
    for block in re.findall(r"^```console\n(.*?)^```", text, re.S | re.M):
        yield from re.findall(
            r"^\$ ((?:[^\n]*\\\n)*[^\n]*)\n(.*?)(?=^\$ |\Z)", block, re.S | re.M
        )


def matches(expected, actual):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
        for line in expected.rstrip("\n").splitlines()
    )
    return re.fullmatch(pattern + r"\n*", actual) is not None


def run(source, commands):
    """Returns what each command prints. They share one shell."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in ["examples", "test"]:
            os.symlink(os.path.join(source, name), os.path.join(scratch, name))
        output = subprocess.run(
            ["bash", "-c", "".join(f"{c}\nprintf '\\0'\n" for c in commands)],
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
