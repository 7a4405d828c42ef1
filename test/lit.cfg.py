# lit defines `config` and `lit_config`.
# flake8: noqa: F821

import os
import sys

import lit.formats

config.name = "PhaseTime"
# RUN lines use bash's loops and variables. Lit 23 runs an external shell only
# when forced to, with an argument that earlier releases do not know.
try:
    config.test_format = lit.formats.ShTest(True, force_execute_external=True)
except TypeError:
    config.test_format = lit.formats.ShTest(True)
config.suffixes = [".test", ".ll", ".c", ".cpp", ".mlir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

# Tests name our programs and LLVM's (opt, clang, FileCheck, not) plainly.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_bin_dir, os.environ["PATH"]]
)
for name in ["HOME", "ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS", "NODE_PATH"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]
# This keeps `phasetime run` from replacing the user's own last run.
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")

config.available_features.update(filter(None, config.built_features.split(";")))
config.available_features.add("llvm-" + config.llvm_major)
if config.sanitize:
    config.available_features.add("sanitizer")
# Tests that are slow or need heavy programs run under `utils/check.sh consumers`.
if os.environ.get("PHASETIME_TEST_ALL"):
    config.available_features.add("all")
if os.environ.get("PHASETIME_TEST_ALL") == "only":
    config.limit_to_features = {"all"}

config.substitutions += [
    ("%{src}", config.source_dir),
    ("%{build}", config.build_dir),
    ("%{plugin}", os.path.join(config.build_dir, "lib", "PhaseTimePlugin.so")),
    ("%{python}", sys.executable),
    ("%{cmake}", config.cmake),
    ("%{cc}", config.cc),
    ("%{cxx}", config.cxx),
    ("%{llvm-dir}", config.llvm_dir),
    # Prints a JSON profile without the thread and the start of each unit.
    (
        "%{without-schedule}",
        r"""sed -E 's/"(thread|start_ns)": [^,]*, |"by_start": [^}]*//g'""",
    ),
]
