"""Usage: fleet.py MANUAL PROGRAM.ll FOLDER. Both servers listen on loopback."""

import contextlib
import json
import math
import pathlib
import re
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

manual, program, folder = map(pathlib.Path, sys.argv[1:])
(queries,) = re.findall(r"```promql\n(.*?)```", manual.read_text(), re.DOTALL)
TOTAL, RATE, P99, RECENT_P99, AGE = re.findall(r"^[^#\n].*", queries, re.MULTILINE)
published = folder / "textfile"
published.mkdir()
cleanup = contextlib.ExitStack()
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(what, probe):
    deadline = time.monotonic() + 120
    while not (result := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


def start(*command, **options):
    process = cleanup.enter_context(subprocess.Popen(command, **options))
    cleanup.callback(process.kill)
    return process


def serve(name, *flags):
    """Starts a server on a port that the system picks, and returns its address."""
    log = folder / f"{name}.log"
    with log.open("w") as stream:
        start(name, "--web.listen-address=127.0.0.1:0", *flags, stderr=stream)
    pattern = r'"Listening on" address=(127\.0\.0\.1:\d+)\n'
    return wait_for(name, lambda: re.search(pattern, log.read_text()))[1]


def query(text, label):
    """Returns the values of the answer, by one of their labels."""
    url = f"http://{prometheus}/api/v1/query?query={urllib.parse.quote(text)}"
    try:
        with opener.open(url) as reply:
            series = json.load(reply)["data"]["result"]
    except urllib.error.HTTPError as error:
        if error.code == 503:  # Still starting.
            return {}
        raise
    return {s["metric"][label]: float(s["value"][1]) for s in series}


def in_files(metric, label):
    """Returns a metric from the published files, summed by one of its labels."""
    sums = {}
    pattern = rf'^{metric}{{.*{label}="([^"]*)".*}} (\S+)$'
    for path in published.glob("*.prom"):
        for key, value in re.findall(pattern, path.read_text(), re.MULTILINE):
            sums[key] = sums.get(key, 0) + float(value)
    return sums


with cleanup:
    exporter = serve(
        "prometheus-node-exporter",
        "--collector.disable-defaults",
        "--collector.textfile",
        f"--collector.textfile.directory={published}",
    )
    job = {"job_name": "node", "static_configs": [{"targets": [exporter]}]}
    config = folder / "prometheus.yml"
    config.write_text(
        json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]})
    )
    prometheus = serve(
        "prometheus", f"--config.file={config}", f"--storage.tsdb.path={folder}/data"
    )
    jits = [
        start(
            "phasetime-jit",
            "-lazy",
            "-O0",
            "-time-phases",
            "-time-phases-format=openmetrics",
            "-time-phases-interval=100ms",
            f"-time-phases-output={published}",
            program,
            stdin=subprocess.PIPE,
        )
        for _ in range(2)
    ]

    # While they run, both are visible, and the open scope gains time.
    wait_for("two processes", lambda: len(query(AGE, "process")) == 2)
    wait_for("a rate", lambda: query(RATE, "phase").get("execute", 0) > 0)
    wait_for("the first unit", lambda: query(P99, "kind"))

    for jit in jits:
        jit.communicate(b"x")
        assert jit.returncode == 0
    assert len(list(published.iterdir())) == 2
    wait_for("the end", lambda: len(query("phasetime_finished == 1", "process")) == 2)
    assert query(AGE, "process") == {}
    assert query("max_over_time(node_textfile_scrape_error[5m])", "job") == {"node": 0}
    assert query("resets(phasetime_recorded_seconds_total[5m]) > 0", "process") == {}

    # A scrape that times out on a busy machine hides the series until the next.
    answer = wait_for("the sums", lambda: query(TOTAL, "phase"))
    expected = in_files("phasetime_phase_self_seconds_total", "phase")
    assert {"parse", "codegen", "execute"} <= answer.keys() == expected.keys()
    assert all(math.isclose(answer[p], expected[p]) for p in expected), answer

    # With so few units, the p99 is in the bucket of the slowest.
    buckets = in_files("phasetime_unit_duration_seconds_bucket", "le")
    bounds = [float(le) for le, count in buckets.items() if count < buckets["+Inf"]]
    p99 = max(wait_for("the p99", lambda: query(P99, "kind")).values())
    assert bounds[-1] < p99 <= bounds[-1] * 1.51, (p99, buckets)
    assert any(0 < p <= p99 * 1.51 for p in query(RECENT_P99, "kind").values())
