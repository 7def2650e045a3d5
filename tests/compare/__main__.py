"""Shows that two builds give the same bytes: python3 tests/compare BEFORE AFTER [RANDOM_CASES]

Each case is some files and some commands. Both builds run them in a folder of their own, and must
print the same, exit alike and leave the same files.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fixed_cases
import random_cases
import whole_cases


def outcome(build, case, folder):
    """All that `build` prints and writes for `case`, by name."""
    folder.mkdir(parents=True)
    for name, text in case.files.items():
        (folder / name).write_text(text)
    seen = {}
    for command in case.commands:
        done = subprocess.run(
            [build, *command], cwd=folder, input=case.typed.encode(), capture_output=True
        )
        seen[" ".join(command)] = (done.returncode, done.stdout, done.stderr)
    statuses = [status for status, _, _ in seen.values()]
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            seen[str(path.relative_to(folder))] = path.read_bytes()
    return seen, statuses


def differences(builds, case, folder):
    """What differs, and the exit statuses. Only a case that differs keeps its files."""
    before, statuses = outcome(builds[0], case, folder / "before")
    after, _ = outcome(builds[1], case, folder / "after")
    names = [name for name in before | after if before.get(name) != after.get(name)]
    if not names:
        shutil.rmtree(folder)
    return names, statuses


def main():
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    builds = [Path(build).resolve() for build in sys.argv[1:3]]
    count = int(sys.argv[3]) if len(sys.argv) == 4 else 300
    cases = [*fixed_cases.all_cases(), *map(random_cases.case, range(count))]
    cases += map(whole_cases.case, range(count))
    scratch = Path(tempfile.mkdtemp(prefix="wagerlab-compare-"))
    statuses, differing = Counter(), 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda case: differences(builds, case, scratch / case.name), cases)
        for case, (names, own_statuses) in zip(cases, found, strict=True):
            statuses.update(own_statuses)
            differing += bool(names)
            if names:
                print(f"{scratch / case.name} differs in: {'; '.join(names[:4])}", flush=True)
    print(
        f"{differing} of {len(cases)} cases differ. They have {statuses.total()} commands, "
        f"of which {statuses[0]} succeed and the others are errors that must match too."
    )
    if differing:
        sys.exit(1)
    scratch.rmdir()


main()
