#!/usr/bin/env python3
"""Play a Wagerlab scenario in shards on a Dask cluster, and merge them here.

The result has the bytes of one `wagerlab run`. The machines need no shared disk.
"""

import argparse
import io
import itertools
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomllib
from distributed import Client, KilledWorker, LocalCluster, as_completed, get_worker

EXAMPLES = """examples:
  %(prog)s roulette --runs 1e8 --out results
  %(prog)s study.toml -s mine.toml --scheduler tcp://10.0.0.1:8786 --out results
"""
SHARD_FILE = "shard.json"
PLAYED_FILES = (SHARD_FILE, "runs.csv", "trace.csv")
# A shard travels in one piece, so its rows bound the memory of a worker and of this driver.
ROWS_IN_A_SHARD = 1_000_000
# All their names must fit on the command line of `wagerlab merge`.
MOST_SHARDS = 50_000


class Failure(Exception):
    """Ends the driver with a message and an exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status


@dataclass(frozen=True)
class Played:
    """A shard's folder as an archive, or None and the reason."""

    archive: bytes | None
    stderr: str


def positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(typed)


def parse(arguments: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    """The driver's own flags, and the rest, which are for `wagerlab run`."""
    parser = argparse.ArgumentParser(
        usage="%(prog)s SCENARIO [flags of `wagerlab run`] --out DIR [options]",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for the results")
    add("--force", action="store_true", help="replace the results that it holds")
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--shards", type=positive, metavar="N", help="default: by the work and the workers")
    add("--threads", type=positive, default=1, metavar="N", help="for each shard (default: 1)")
    add("--bot-timeout", default="10", metavar="SECONDS", help="as in `wagerlab run`")
    add("--wagerlab", default="wagerlab", metavar="PATH", help="the binary on this machine")
    add("--worker-wagerlab", metavar="PATH", help="the binary on the workers (default: the same)")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a local cluster)")
    where("--workers", type=positive, metavar="N", help="of the local cluster (default: the cores)")
    options, rest = parser.parse_known_args(arguments)
    if options.shards and options.shards > MOST_SHARDS:
        parser.error(f"--shards is past the limit of {MOST_SHARDS:,}")
    return options, rest


def pack(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)
    return buffer.getvalue()


def unpack(packed: bytes, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for entry in archive.infolist():
            path = archive.extract(entry, folder)
            if entry.external_attr >> 16 & 0o100:
                os.chmod(path, 0o755)


def resolve(wagerlab: str, run_flags: Sequence[str], folder: Path) -> None:
    """Leaves in `folder` the checked scenario with its files, and with its seed drawn.

    Wagerlab does all that for a shard, and the first of 10^12 has no runs to play.
    """
    command = [wagerlab, "run", *run_flags, "--shard", "1/1e12", "--out", str(folder)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise Failure(done.stderr.strip().removeprefix("error: "), done.returncode)
    for name in PLAYED_FILES:
        (folder / name).unlink()


def count_shards(scenario_file: Path, slots: int) -> int:
    """Several for each slot, so that a lost one costs little, and none too large."""
    scenario = tomllib.loads(scenario_file.read_text(encoding="utf-8"))
    runs = int(scenario["runs"])
    rows = runs * len(scenario["strategies"])
    if scenario["trace"] == "all" or int(scenario["trace"]) >= runs:
        rows *= int(scenario.get("days", 1))
    return min(max(4 * slots, rows // ROWS_IN_A_SHARD), runs, MOST_SHARDS)


def play(inputs: bytes, wagerlab: str, flags: Sequence[str]) -> Played:
    """Runs on a worker. The scenario's programs were allowed when it was resolved."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        given, out = Path(scratch, "in"), Path(scratch, "out")
        unpack(inputs, given)
        command = [wagerlab, "run", str(given), "--allow-exec", "--out", str(out), *flags]
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        except OSError as error:
            return Played(None, f"cannot start {wagerlab}: {error}; see --worker-wagerlab")
        # A shard in which a program failed is whole, and the merge tells of the failure.
        if (out / SHARD_FILE).exists():
            return Played(pack(out), done.stderr)
        if done.returncode < 0 or done.returncode == 130:
            raise RuntimeError(f"wagerlab was stopped, with status {done.returncode}")
        return Played(None, done.stderr)


@contextmanager
def connect(options: argparse.Namespace) -> Iterator[Client]:
    if options.scheduler:
        try:
            client = Client(options.scheduler)
        except (OSError, ValueError) as error:
            raise Failure(f"cannot reach the scheduler {options.scheduler}: {error}") from error
        with client:
            yield client
        return
    cluster = LocalCluster(
        n_workers=options.workers or max(1, (os.cpu_count() or 1) // options.threads),
        threads_per_worker=1,
        dashboard_address=None,
        silence_logs=logging.ERROR,
    )
    with cluster, Client(cluster) as client:
        yield client


def count_slots(client: Client) -> int:
    """The shards that the cluster can play at once, when it has a worker."""
    if not client.nthreads():
        print("waiting for a worker", file=sys.stderr)
        client.wait_for_workers(1)
    return max(1, sum(client.nthreads().values()))


def show_progress(done: int, count: int) -> None:
    line = f"{done:,} of {count:,} shards played"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == count else "", file=sys.stderr, flush=True)
    elif done == 0 or done * 100 // count > (done - 1) * 100 // count:
        print(line, file=sys.stderr, flush=True)


def play_all(client: Client, options: argparse.Namespace, inputs: Path, shelf: Path) -> int:
    """Brings every shard into a numbered folder of `shelf`, and gives their number.

    Only a few are under way at a time, so the finished ones cannot pile up in memory.
    """
    count: int = options.shards or count_shards(inputs / "scenario.toml", count_slots(client))
    # As a task's result, which Dask can make again if the workers that hold it are lost.
    packed = client.submit(bytes, pack(inputs), pure=False)
    flags = ["--threads", str(options.threads), "--bot-timeout", options.bot_timeout]
    waiting, finishing = iter(range(1, count + 1)), as_completed()
    under_way: dict[object, int] = {}
    for done in range(count):
        show_progress(done, count)
        room = max(0, 2 * count_slots(client) - len(under_way))
        for index in itertools.islice(waiting, room):
            own = [*flags, "--shard", f"{index}/{count}"]
            task = client.submit(play, packed, options.worker_wagerlab, own, pure=False, retries=3)
            under_way[task.key] = index
            finishing.add(task)
        task = next(finishing)
        index = under_way.pop(task.key)
        try:
            played: Played = task.result()
        except (KilledWorker, RuntimeError, OSError) as error:
            played = Played(None, str(error))
        if played.archive is None:
            raise Failure(f"shard {index}/{count} failed:\n{played.stderr.strip()}")
        unpack(played.archive, shelf / str(index))
        task.release()
    show_progress(count, count)
    return count


def find_binaries(options: argparse.Namespace) -> None:
    found = shutil.which(options.wagerlab)
    if found is None:
        raise Failure(f"cannot find `{options.wagerlab}`; install it, or give --wagerlab", 2)
    is_on_the_path = options.scheduler and not os.path.dirname(options.wagerlab)
    on_workers = options.wagerlab if is_on_the_path else os.path.abspath(found)
    options.wagerlab = os.path.abspath(found)
    options.worker_wagerlab = options.worker_wagerlab or on_workers


def check_out(out: Path, force: bool) -> None:
    """The merge would refuse these too, but only after all the work."""
    if out.exists() and not out.is_dir():
        raise Failure(f"--out {out} is not a folder", 2)
    held = [
        name for name in ("scenario.toml", "summary.json", *PLAYED_FILES) if (out / name).exists()
    ]
    if held and not force:
        raise Failure(f"{out} already holds {held[0]}; add --force, or name another folder", 2)


def drive(options: argparse.Namespace, run_flags: Sequence[str]) -> int:
    find_binaries(options)
    out: Path = options.out.absolute()
    check_out(out, options.force)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside the results, since the temporary folder may be far too small.
    shelf = Path(tempfile.mkdtemp(prefix=f"{out.name}-shards-", dir=out.parent))
    try:
        inputs = shelf / "inputs"
        resolve(options.wagerlab, [*run_flags, "--bot-timeout", options.bot_timeout], inputs)
        with connect(options) as client:
            count = play_all(client, options, inputs, shelf)
        shutil.rmtree(inputs)
    except BaseException:
        shutil.rmtree(shelf, ignore_errors=True)
        raise
    flags = ["--force"] * options.force + ["--json"] * options.json
    return merge([options.wagerlab, "merge", "--out", str(out), *flags], count, shelf, out)


def merge(command: Sequence[str], count: int, shelf: Path, out: Path) -> int:
    """Removes the shards only once their result is safe."""
    summary = out / "summary.json"
    before = summary.stat().st_mtime_ns if summary.exists() else None
    shards = [str(index) for index in range(1, count + 1)]
    try:
        return subprocess.run([*command, *shards], cwd=shelf, check=False).returncode
    finally:
        if summary.exists() and summary.stat().st_mtime_ns != before:
            shutil.rmtree(shelf)
        else:
            print(f"The shards are kept in {shelf}, for `wagerlab merge`.", file=sys.stderr)


def main() -> int:
    try:
        return drive(*parse(sys.argv[1:]))
    except Failure as failure:
        print(f"error: {failure.message}", file=sys.stderr)
        return failure.status
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
