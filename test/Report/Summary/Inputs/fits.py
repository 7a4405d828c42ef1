"""Checks that the summaries of hard profiles fit 50 lines of 100 columns."""

import json
import random
import subprocess
import unicodedata

PIECES = ["a", "name", "::", "<", ">", "(", ")", "/", " ", "'", "\n", "\x1b[31m"]
PIECES += ["operator<", "\u00e9", "\u4e2d\u6587", "\U0001f600", "x" * 150]
KINDS = ["header", "template", "function", "build delay", "link step"]
MAX = 2**64 - 1


def profile(rng):
    def name():
        return "".join(rng.choices(PIECES, k=rng.choice([0, 1, 5, 40, 400])))

    def number():
        return rng.choice([1, 999, 10**9, MAX // 64, MAX])

    def figures():
        return {"count": number(), "self_ns": number(), "inclusive_ns": MAX}

    def unit():
        return {"name": name(), "kind": "k", "file": name(), "ns": number()}

    phases = [
        {"name": name() + str(i), "group": name(), "open": 1, **figures()}
        | {"slowest_units": [unit()]}
        for i in range(20)
    ]
    kinds = rng.sample(KINDS, rng.randrange(6)) + [name() for _ in range(9)]
    counters = ["compiles", "ccache-hits", "other-llvm", "no-report"]
    return {
        "format": "phasetime",
        "version": 1,
        **{key: number() for key in ["total_ns", "elapsed_ns", "process_cpu_ns"]},
        **{key: number() for key in ["peak_memory_bytes", "overhead_ns", "num_inputs"]},
        "origin": {
            "modes": ["sampled"],
            **dict.fromkeys(["partial", "counts_are_lower_bounds"], True),
        },
        "misuse": {"stray_leaves": MAX},
        "phases": phases,
        "subjects": [
            {"kind": kind, "name": name(), "file": name(), **figures()}
            for kind in kinds
            for _ in range(12)
        ],
        "counters": [{"name": n, "group": "build", "value": MAX} for n in counters],
        "slowest_inputs": [{"name": name(), "total_ns": number()} for _ in range(12)],
    }


def columns(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


for seed in range(20):
    text = subprocess.check_output(
        ["phasetime", "show", "--format=summary", "--slowest=100"],
        input=json.dumps(profile(random.Random(seed))),
        encoding="utf-8",
    )
    lines = text.splitlines()
    assert 40 <= len(lines) <= 50, text
    assert max(map(columns, lines)) <= 100, text
    assert "\x1b" not in text, text
    assert "    phasetime show " in lines[-2] + lines[-1], text
