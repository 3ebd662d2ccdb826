"""Where the time goes on one thread, beside the instructions that each stage runs."""

import os
import re
import shlex
import subprocess
from collections import Counter

from measure import ROOT, independent, judge, race, row, save, shell

ARM = "aarch64-unknown-linux-gnu"
# The first pattern that a function's name matches gives its stage.
STAGES = {
    "lexer": "input::lexer",
    "scatter": "scatter::Times>::scatter|memset",
    "survey": "survey::Survey<.*>>::run",
    "settle": "settle::settle",
    "flood": "flood::Flood",
    "frame and sort": "framer|engine::runner|lanes::Lanes<",
    "the system": r"\[k\]",
    "the rest": "",
}


def by_stage(report: bytes, pattern: str) -> Counter[str]:
    totals: Counter[str] = Counter()
    for count, name in re.findall(pattern, report.decode(), re.MULTILINE):
        stage = next(stage for stage, sign in STAGES.items() if re.search(sign, name))
        totals[stage] += int(count.replace(",", ""))
    return totals


def build_with_symbols(*options: str) -> None:
    # Vector code runs inside a generic function, which only these symbols tell apart.
    flags = {"RUSTFLAGS": "-C symbol-mangling-version=v0"}
    flags["CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER"] = "aarch64-linux-gnu-gcc"
    build = ["cargo", "build", "--release", "--quiet", "--target-dir", "target/stages", *options]
    subprocess.run(build, cwd=ROOT, env=os.environ | flags, check=True)


def stages() -> None:
    build_with_symbols()
    # Valgrind counts the instructions, and it has no AVX-512.
    options = "--simd avx2"
    command = f"{shlex.quote(str(ROOT))}/target/stages/release/{judge(1, options)} big.in"
    for name in ("full", "tiny"):
        (timing,) = race(save("big.in", independent(name), 20), [judge(1, options)])
        shell(
            f"perf record -q -o perf.data -F 10000 -- sh -c 'for i in 1 2 3 4 5; do $0 $@; done' {command}"
        )
        report = shell("perf report -i perf.data --stdio --fields sample,symbol")
        samples = by_stage(report, r"^ +(\d+) +(.*)")
        shell(f"valgrind --quiet --tool=callgrind --callgrind-out-file=counts {command}")
        report = shell("callgrind_annotate --threshold=100 --auto=no counts")
        instructions = by_stage(report, r"^ *([\d,]+) \(.*?\) +(.*:.*)")
        for stage in STAGES:
            taken = timing.ns_a_move * samples[stage] / samples.total()
            counted = instructions[stage] / timing.moves
            row(name, stage, f"{taken:.2f} ns a move", f"{counted:.1f} instructions a move")


def emulated() -> None:
    """NEON's instructions beside SSE4.2's. QEMU logs each one with its function."""
    build_with_symbols()
    build_with_symbols("--target", ARM)
    builds = shlex.quote(str(ROOT / "target/stages"))
    programs = [
        f"qemu-x86_64 -cpu Nehalem {builds}/release/twixt",
        f"qemu-aarch64 -L /usr/aarch64-linux-gnu {builds}/{ARM}/release/twixt",
    ]
    # Older and newer versions of QEMU have different names for one instruction at a time.
    logging = "QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 QEMU_LOG=exec,nochain"
    tally = "awk '{ seen[$5]++ } END { for (name in seen) print seen[name], name }' | c++filt"
    for name, games in {"full": 600, "tiny": 6000}.items():
        shell(f"./suite {name} {games} 1 few")
        moves = len(shell("cat few.in").split()) // 2 - games - 1
        counts = []
        for program in programs:
            report = shell(f"{logging} {program} --threads 1 few.in 2>&1 > few.out | {tally}")
            shell("cmp few.out few.ans")
            counts.append(by_stage(report, r"^(\d+) (.*)"))
        for stage in list(STAGES)[:-2]:
            row(name, stage, *(f"{count[stage] / moves:.1f}" for count in counts))
