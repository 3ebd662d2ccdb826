"""Builds and starts the fuzzers, in the same way for `campaign` and for `plant`."""

import os
import subprocess
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
BUILDS = FUZZ / "target"
MAX_INPUT_BYTES = 1024
# These targets turn bytes into moves. Tracing comparisons helps a fuzzer to guess the words of a
# text, but would take most of the time of these and show them nothing.
ENGINE_TARGETS = {"legal_games", "any_moves", "search", "outcomes", "first_wins", "generated"}
DICTIONARIES = {
    "answers": "answers",
    "input": "suites",
    "lexer": "suites",
    "records": "records",
    "replies": "replies",
    "sources": "sources",
    "validate": "suites",
}


def rustc_fact(name: str) -> str:
    facts = subprocess.check_output(["rustc", "-vV"], text=True).splitlines()
    return next(line.split(": ")[1] for line in facts if line.startswith(name))


def build(targets: list[str], root: Path = FUZZ.parent) -> list[Path]:
    """Builds targets from the source in `root`, and returns their programs.

    The engine targets need only the core, which is small enough to optimise fully. For the others,
    that would take minutes longer.
    """
    host = rustc_fact("host")
    programs: dict[str, Path] = {}
    for is_engine in {target in ENGINE_TARGETS for target in targets}:
        chosen = [target for target in targets if (target in ENGINE_TARGETS) == is_engine]
        folder = BUILDS / ("engines" if is_engine else "texts")
        command = ["cargo", "fuzz", "build", "--dev", "--sanitizer", "none"]
        # Nothing is inlined between units here, and that more than halves an engine target's speed.
        command += ["--codegen-units", "1" if is_engine else "16"]
        # cargo-fuzz builds one target, or all of them.
        command += ["--target-dir", str(folder), *(chosen if len(chosen) == 1 else [])]
        # The dev profile is incremental by default, and that limits the compiler's inlining.
        environment = {**os.environ, "CARGO_INCREMENTAL": "0"}
        if is_engine:
            command += ["--no-default-features", "--no-trace-compares"]
            environment["CARGO_PROFILE_DEV_OPT_LEVEL"] = "3"
        subprocess.run(command, cwd=root, env=environment, check=True)
        programs |= {target: folder / host / "debug" / target for target in chosen}
    return [programs[target] for target in targets]


def command_to_fuzz(fuzzer: Path, seconds: int, corpus: Path, artifacts: Path) -> list[str]:
    artifacts.mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", f"-max_len={MAX_INPUT_BYTES}", "-len_control=0"]
    # Quick inputs get more turns, or the few with the largest boards would take nearly all the time.
    flags.append("-entropic_scale_per_exec_time=1")
    flags += ["-timeout=600", "-print_final_stats=1", f"-artifact_prefix={artifacts}/"]
    if fuzzer.name in DICTIONARIES:
        flags.append(f"-dict={FUZZ}/dictionaries/{DICTIONARIES[fuzzer.name]}.dict")
    return [str(fuzzer), *flags, str(corpus)]
