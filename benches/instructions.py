"""Counts the instructions of a day on x86-64 and on ARM, from the logs of QEMU's user mode.

Usage: python3 benches/instructions.py X86_WAGERLAB ARM_WAGERLAB

Both should be optimised builds. Each plays few runs and then more, and the difference is divided by
the days between them, so that starting and compiling drop out.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

SCENARIOS = Path(__file__).parent / "scenarios"
FEW_RUNS, MORE_RUNS = 384, 1152
X86 = ["qemu-x86_64", "-cpu", "max"]
ARM = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def executed(log: Iterable[str]) -> int:
    """QEMU lists a block once, with `----` for each instruction, and a `Trace` when it runs."""
    lengths: dict[int, int] = {}
    total, block = 0, None
    for line in log:
        if line.startswith("Trace"):
            total += lengths[int(line.split("/")[1], 16)]
        elif line.startswith("OP:"):
            block = None
        elif line.startswith(" ---- "):
            if block is None:
                block = int(line.split()[1], 16)
                lengths[block] = 0
            lengths[block] += 1
    return total


def measure(wagerlab: list[str], path: str, workload: str, runs: int) -> tuple[int, int]:
    """The instructions that were executed, and the days that were played."""
    emulator, *rest = wagerlab
    command = [emulator, "-d", "op,exec,nochain", *rest, "run", f"{workload}.toml"]
    with tempfile.TemporaryFile() as summary:
        with subprocess.Popen(
            [*command, f"--runs={runs}", "--threads=1", "--json"],
            cwd=SCENARIOS,
            env={**os.environ, "WAGERLAB_VECTOR": path},
            stdout=summary,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            instructions = executed(process.stderr or [])
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} failed")
        summary.seek(0)
        return instructions, json.load(summary)["strategies"][0]["total_days"]


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    x86, arm = (str(Path(build).resolve()) for build in sys.argv[1:])
    builds = {"avx2": [*X86, x86], "neon": [*ARM, arm], "portable": [*ARM, arm]}
    for workload in ["fraction", "martingale", "crossover"]:
        for path, wagerlab in builds.items():
            few, few_days = measure(wagerlab, path, workload, FEW_RUNS)
            more, more_days = measure(wagerlab, path, workload, MORE_RUNS)
            print(f"{workload:12}{path:10}{(more - few) / (more_days - few_days):6.1f}", flush=True)


if __name__ == "__main__":
    main()
