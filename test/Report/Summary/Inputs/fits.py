"""Checks that the summaries of hard profiles fit 50 lines of 100 columns,
and that the tables which their hints lead to are no wider."""

import json
import random
import subprocess
import unicodedata

PIECES = ["a", "name", "::", "<", ">", "(", ")", "/", " ", "'", "\n", "\x1b[31m"]
PIECES += ["operator<", "\u00e9", "\u4e2d\u6587", "\U0001f600", "x" * 150]
KINDS = ["header", "template", "function", "build delay", "link step"]
MAX = 2**64 - 1


def profile(rng, is_of_jit):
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
    kinds += ["deopt"] if is_of_jit else []
    tiers = [name() + str(i) for i in range(6 if is_of_jit else 0)]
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
        "units": [
            {"name": name(), "kind": tier, "file": name(), "total_ns": number()}
            | {"queue_wait_ns": MAX, "cpu_ns": MAX, "input_size": MAX}
            | {"phases": [{"phase": i, "ns": 1} for i in range(20)]}
            for tier in tiers
        ],
        "unit_kinds": [
            {"kind": tier, "failed": MAX}
            | {"reasons": [{"reason": name(), "count": 1, "wasted_ns": number()}]}
            for tier in tiers
        ],
        "repeated_units": [
            {"name": name(), "kinds": [tier], "count": MAX, "total_ns": MAX}
            | {"max_missing": 1}
            for tier in tiers
        ],
        "notes": [{"label": f"Note{i}", "text": name()} for i in range(len(tiers))],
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


def show(text, *options):
    command = ["phasetime", "show", "--slowest=100", *options]
    return subprocess.check_output(command, input=text, encoding="utf-8")


for seed in range(20):
    stored = json.dumps(profile(random.Random(seed), is_of_jit=seed % 2))
    text = show(stored, "--format=summary")
    lines = text.splitlines()
    assert 40 <= len(lines) <= 50, text
    assert max(map(columns, lines)) <= 100, text
    assert "\x1b" not in text, text
    assert "    phasetime show " in lines[-2] + lines[-1], text
    if seed < 4:
        for option in "--phase=*", "--subject=*":
            wide = [x for x in show(stored, option).splitlines() if columns(x) > 100]
            assert not wide, wide
