"""Play a Wagerlab scenario in shards on a Dask cluster, and merge them here.

The result has the bytes of one `wagerlab run`. The machines need no shared disk.

A `Store` keeps the finished shards, so that the same command resumes. A `Dispatcher` hands
the others to the workers, where `play` runs each one.
"""

# It imports nothing of the package: its code is sent to workers, which need not have that.

import argparse
import asyncio
import bisect
import hashlib
import io
import json
import logging
import os
import queue
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import uuid
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import cloudpickle
from distributed import Client, Future, LocalCluster, Status, get_worker

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

EXAMPLES = """examples:
  %(prog)s roulette --runs 1e8 --out results
  %(prog)s study.toml -s mine.toml --scheduler tcp://10.0.0.1:8786 --out results
"""
SHARD_FILE = "shard.json"
CHECKSUMS_FILE = ".wagerlab-copies"
PLAYED_FILES = (SHARD_FILE, "runs.csv", "trace.csv")
# A shard travels in one piece, so its rows bound the memory of a worker and of this driver.
ROWS_IN_A_SHARD = 1_000_000
MOST_SHARDS = 50_000
ATTEMPTS = 4
POLL_SECONDS = 0.5
# Of the tasks that only show an adaptive cluster how much work is waiting.
MOST_STAND_INS = 2000
# Ends a process group unless a line comes before the pipe closes. Even a worker that is killed
# outright closes its pipes.
WATCHDOG = """import os, signal, sys
if not sys.stdin.readline():
    getattr(os, "killpg", os.kill)(int(sys.argv[1]), signal.SIGTERM)
"""


class Failure(Exception):
    """Ends the driver with a message and an exit status."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status


class RaisingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(message, 2)


def positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(typed)


def parse(arguments: Sequence[str], raises: bool = False) -> tuple[argparse.Namespace, list[str]]:
    """The driver's own flags, and the rest, which are for `wagerlab run`."""
    parser = (RaisingParser if raises else argparse.ArgumentParser)(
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
    add("--wait", type=positive, default=600, metavar="SECONDS", help="for a worker (default: 600)")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a local cluster)")
    where("--workers", type=positive, metavar="N", help="local shards at once (default: cores)")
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
    """No file becomes more open than it was when it was packed."""
    folder.mkdir(mode=0o700)
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        for entry in archive.infolist():
            path = archive.extract(entry, folder)
            os.chmod(path, entry.external_attr >> 16 & 0o777 | 0o600)


def digest(folder: Path, ignore_seed: bool = False) -> str:
    """Of the names and the contents of the files in `folder`."""
    total = hashlib.sha256()
    is_shard = (folder / SHARD_FILE).exists()
    for path in sorted(folder.iterdir()):
        # Beside a bare scenario, the list tells of files that are gone, and changes with the seed.
        if path.name == CHECKSUMS_FILE and not is_shard:
            continue
        content = path.read_bytes()
        if ignore_seed and path.name == "scenario.toml":
            content = re.sub(rb"(?m)^seed = .*$", b"", content, count=1)
        total.update(os.fsencode(path.name) + b"\0" + hashlib.sha256(content).digest())
    return total.hexdigest()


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


def count_shards(scenario: dict[str, Any], slots: int) -> int:
    """Several for each slot, so that a lost one costs little, and none too large."""
    runs = int(scenario["runs"])
    traced = runs if scenario["trace"] == "all" else int(scenario["trace"])

    def rows(count: int) -> int:
        """At most, in the first shard: the traced runs are the first ones."""
        own = -(-runs // count)
        return len(scenario["strategies"]) * (own + min(own, traced) * int(scenario.get("days", 1)))

    most = min(runs, MOST_SHARDS)
    # Where no number of shards meets the bound, the last factor of two is not worth having.
    bound = ROWS_IN_A_SHARD if rows(most) <= ROWS_IN_A_SHARD else 2 * rows(most)
    enough = bisect.bisect_left(range(1, most + 1), True, key=lambda n: rows(n) <= bound) + 1
    count = min(max(4 * slots, enough), most)
    if rows(count) > 10 * ROWS_IN_A_SHARD:
        say(f"warning: a shard may have {rows(count):,} rows, in memory; trace fewer runs")
    return count


class Store:
    """The folder beside `--out` that holds the scenario and the finished shards."""

    def __init__(self, out: Path) -> None:
        self.folder = out.with_name(f"{out.name}-shards")
        self.inputs = self.folder / "inputs"
        self._plan = self.folder / "wagerlab-dask.json"
        self._version = ""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Makes or reopens the folder for this process alone, and leaves it only with shards."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        held = list(self.folder.iterdir())
        # Writing through a link would harm whatever it leads to.
        if any(path.is_symlink() for path in held) or (held and not self._plan.exists()):
            raise Failure(f"{self.folder} is in the way; move it, or name another --out", 2)
        with self._plan.open("a") as lock:
            if sys.platform != "win32":
                import fcntl

                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise Failure(f"another driver is using {self.folder}", 2) from None
                except OSError:
                    pass  # Some network disks have no locks.
            try:
                yield
            finally:
                if self.has_shards():
                    say(f"The finished shards are kept in {self.folder}. The same command resumes.")
                else:
                    lock.close()
                    shutil.rmtree(self.folder, ignore_errors=True)

    def has_shards(self) -> bool:
        return any(self.folder.glob("*.sha256"))

    def prepare(self, wagerlab: str, run_flags: Sequence[str], shards: int | None) -> int | None:
        """Checks the scenario, and gives the number of shards if it is settled."""
        version = subprocess.run([wagerlab, "--version"], capture_output=True, check=False).stdout
        self._version = version.decode(errors="replace").strip()
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            fresh, again = Path(scratch, "fresh"), Path(scratch, "again")
            resolve(wagerlab, run_flags, fresh)
            if not self.has_shards():
                shutil.rmtree(self.inputs, ignore_errors=True)
                fresh.rename(self.inputs)
                return shards
            is_same = digest(fresh) == digest(self.inputs)
            if not is_same and digest(fresh, True) == digest(self.inputs, True):
                # A seed that differs every time is `random`, and the first one drawn stands.
                resolve(wagerlab, run_flags, again)
                is_same = digest(fresh) != digest(again)
        try:
            plan = json.loads(self._plan.read_text(encoding="utf-8"))
        except ValueError:
            plan = {}
        if (
            not is_same
            or plan.get("version") != self._version
            or shards not in (None, plan["count"])
        ):
            raise Failure(
                f"{self.folder} holds shards of another scenario, --shards or Wagerlab; "
                "repeat the command that made them, remove that folder, or name another --out",
                2,
            )
        return int(plan["count"])

    def begin(self, count: int) -> None:
        if not self.has_shards():
            for stale in self.folder.glob("[0-9]*"):
                shutil.rmtree(stale, ignore_errors=True)
            self._plan.write_text(json.dumps({"version": self._version, "count": count}), "utf-8")

    def has(self, index: int) -> bool:
        """Whether the shard is here, as it came."""
        try:
            noted = (self.folder / f"{index}.sha256").read_bytes()
            return noted == digest(self.folder / str(index)).encode()
        except OSError:
            return False

    def add(self, index: int, archive: bytes) -> None:
        shard = self.folder / str(index)
        shutil.rmtree(shard, ignore_errors=True)
        unpack(archive, shard)
        (self.folder / f"{index}.sha256").write_bytes(digest(shard).encode())

    def release(self) -> None:
        """Lets the shards go, once their result is safe."""
        for path in self.folder.glob("*.sha256"):
            path.unlink()


def find(command: str) -> str | None:
    """On the path, or else among the commands that pip has installed for this Python."""
    return shutil.which(command) or shutil.which(command, path=sysconfig.get_path("scripts"))


def run_while_wanted(command: Sequence[str]) -> tuple[int, str]:
    """On a worker: the status and standard error of a command that cannot outlive its task."""
    worker = get_worker()
    key = worker.get_current_task()

    def is_wanted() -> bool:
        task = worker.state.tasks.get(key)
        is_closing = worker.status in (Status.closing, Status.closed, Status.failed)
        return task is not None and task.state != "cancelled" and not is_closing

    pipe, null = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=null, stdout=null, stderr=pipe, start_new_session=True
    ) as player:
        watch = [sys.executable, "-I", "-S", "-c", WATCHDOG, str(player.pid)]
        with subprocess.Popen(watch, stdin=pipe, stderr=null, start_new_session=True) as watchdog:
            while is_wanted():
                with suppress(subprocess.TimeoutExpired):
                    stderr = player.communicate(timeout=POLL_SECONDS)[1]
                    watchdog.communicate(b"done\n")
                    return player.returncode, stderr.decode(errors="replace")
        return player.wait(), "the shard is no longer wanted"


def play(inputs: bytes, wagerlab: str, flags: Sequence[str]) -> bytes | str:
    """On a worker: the shard's folder as an archive, or else what went wrong.

    The scenario's programs were allowed when it was resolved.
    """
    try:
        with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
            given, out = Path(scratch, "in"), Path(scratch, "out")
            unpack(inputs, given)
            if (found := find(wagerlab)) is None:
                return f"cannot find `{wagerlab}`; see --worker-wagerlab"
            command = [found, "run", str(given), "--allow-exec", "--out", str(out), *flags]
            status, stderr = run_while_wanted(command)
            # A shard in which a program failed is whole, and the merge tells of the failure.
            if (out / SHARD_FILE).exists():
                return pack(out)
            return stderr.strip() or f"wagerlab ended with status {status}"
    except OSError as error:
        return str(error)


@contextmanager
def connect(options: argparse.Namespace) -> Iterator[Client]:
    if isinstance(options.scheduler, Client):
        yield options.scheduler
        return
    if options.scheduler:
        try:
            client = Client(options.scheduler, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Failure(f"cannot reach the scheduler {options.scheduler}: {error}") from error
        with client:
            yield client
        return
    # A task only waits for `wagerlab`, so threads will do. A new process would import the caller's
    # script again, and so run it again unless it guards against that.
    cluster = LocalCluster(
        n_workers=1,
        threads_per_worker=options.workers or max(1, (os.cpu_count() or 1) // options.threads),
        processes=False,
        memory_limit=None,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.ERROR,
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def show_progress(done: int, count: int) -> None:
    line = f"{done:,} of {count:,} shards played"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == count else "", file=sys.stderr, flush=True)
    elif done == 0 or done * 100 // count > (done - 1) * 100 // count:
        say(line)


def other_python(versions: dict[str, Any]) -> str | None:
    """The Python in a machine's report of its `versions`, if it cannot run code from this one."""
    python = str(versions["host"]["python"]).split(".")[:2]
    return None if python == [str(part) for part in sys.version_info[:2]] else ".".join(python)


def task_key() -> str:
    return f"wagerlab-{uuid.uuid4().hex}"


@dataclass
class Shard:
    index: int
    # The worker of each failed attempt.
    failed_on: list[str] = field(default_factory=list)
    worker: str = ""


class Dispatcher:
    """Hands shards to the workers that can play them, and tries a failed one again elsewhere."""

    def __init__(self, client: Client, options: argparse.Namespace) -> None:
        self.client, self.options = client, options
        self.other_pythons: dict[str, str | None] = {}
        self.under_way: dict[Future[Any], Shard] = {}
        self.finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self.stand_ins: list[Future[Any]] = []

    def close(self) -> None:
        """Takes its tasks off the cluster, which may outlive it."""
        with suppress(Exception):
            for task in [*self.stand_ins, *self.under_way]:
                task.release()

    def show_demand(self, shards: int) -> None:
        """An adaptive cluster grows by the tasks that wait, and so many `shards` wait here instead.

        Each gets a task that no worker can run, which Dask expects to last as a shard does.
        """
        while len(self.stand_ins) < min(shards, MOST_STAND_INS):
            stand_in = self.client.submit(int, key=task_key(), resources={"wagerlab-stand-in": 1})
            self.stand_ins.append(stand_in)
        while len(self.stand_ins) > shards:
            self.stand_ins.pop().release()

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Dask tells of a lost scheduler with many kinds of exception."""
        try:
            if self.client.status != "running":
                raise ConnectionError("the connection is closed")
            yield
        except Failure:
            raise
        except Exception as error:
            raise Failure(f"lost the scheduler: {error}") from error

    def workers(self) -> dict[str, int]:
        """The threads of each worker that can play. Waits until there is one."""
        started, has_told = time.monotonic(), False
        while True:
            with self.asking():
                threads: dict[str, int] = self.client.nthreads()
                if not threads and not self.stand_ins:
                    self.show_demand(1)
                if threads.keys() - self.other_pythons.keys():
                    self.check_pythons()
            known = {it: self.other_pythons[it] for it in threads if it in self.other_pythons}
            if usable := {it: threads[it] for it, other in known.items() if other is None}:
                return usable
            if threads and len(known) == len(threads):
                raise Failure("no worker has this driver's Python; use one version everywhere")
            if time.monotonic() - started > self.options.wait:
                raise Failure(f"no worker for {self.options.wait} s; start one, or raise --wait")
            if not has_told:
                say("waiting for a worker")
                has_told = True
            time.sleep(POLL_SECONDS)

    def check_pythons(self) -> None:
        """A task travels as bytecode, which crashes another version of Python."""
        versions: Any = self.client.get_versions()
        own = "{}.{}".format(*sys.version_info)
        if other := other_python(versions["scheduler"]):
            raise Failure(
                f"the scheduler has Python {other}, and this driver {own}; use one version"
            )
        for address, report in versions["workers"].items():
            if address not in self.other_pythons and "host" in report:
                other = self.other_pythons[address] = other_python(report)
                if other:
                    say(f"warning: {address} is left out: it has Python {other}, not {own}")

    def play_all(self, store: Store, missing: Sequence[int], count: int) -> None:
        """Only a few shards are under way at a time, so finished ones cannot pile up in memory."""
        waiting, inputs = deque(Shard(index) for index in missing), pack(store.inputs)
        with self.asking():
            # As a task's result, which Dask can make again if the workers that hold it are lost.
            packed = self.client.submit(bytes, inputs, pure=False)
        done = count - len(missing)
        show_progress(done, count)
        while done < count:
            workers = self.workers()
            with self.asking():
                for task, shard in list(self.under_way.items()):
                    if not task.done() and shard.worker not in workers:
                        task.cancel()
                load = Counter(shard.worker for shard in self.under_way.values())
                while waiting and len(self.under_way) < 2 * sum(workers.values()):
                    shard = waiting.popleft()
                    # Left to Dask, the shards crowd on the worker that holds the inputs.
                    untried = [it for it in workers if it not in shard.failed_on] or list(workers)
                    shard.worker = min(untried, key=lambda it: load[it] / workers[it])
                    load[shard.worker] += 1
                    self.submit(shard, count, packed)
                self.show_demand(len(waiting))
            try:
                task = self.finished.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            shard = self.under_way.pop(task)
            if (archive := self.collect(task, shard, count)) is None:
                waiting.appendleft(shard)
            else:
                store.add(shard.index, archive)
                done += 1
                show_progress(done, count)

    def submit(self, shard: Shard, count: int, packed: "Future[Any]") -> None:
        options = self.options
        flags = ["--threads", str(options.threads), "--bot-timeout", options.bot_timeout]
        flags += ["--shard", f"{shard.index}/{count}"]
        wagerlab: str = options.worker_wagerlab
        # The workers do not have this module. A lambda makes Dask send its code along.
        cloudpickle.register_pickle_by_value(sys.modules[__name__])
        task = self.client.submit(
            lambda inputs: play(inputs, wagerlab, flags),
            packed,
            key=task_key(),
            workers=shard.worker,
        )
        self.under_way[task] = shard
        task.add_done_callback(self.finished.put)

    def fetch(self, task: "Future[Any]", shard: Shard) -> bytes | str:
        """Dask would wait without end for a result that is lost with its worker."""
        seconds = 2
        while shard.worker in self.client.nthreads():
            with suppress(TimeoutError, asyncio.TimeoutError):
                outcome: bytes | str = task.result(timeout=seconds)
                return outcome
            if task.status == "error":
                break
            seconds *= 2
        return "its worker was lost"

    def collect(self, task: "Future[Any]", shard: Shard, count: int) -> bytes | None:
        """The shard's archive, or None if it is to be played again."""
        outcome: bytes | str
        try:
            outcome = self.fetch(task, shard)
        except Exception as error:
            outcome = f"its worker was lost: {error}"
        with self.asking():
            task.release()
        if isinstance(outcome, bytes):
            return outcome
        shard.failed_on.append(shard.worker)
        name = f"shard {shard.index}/{count}"
        if len(shard.failed_on) == ATTEMPTS:
            raise Failure(f"{name} failed {ATTEMPTS} times, last with:\n{outcome}")
        say(f"warning: {name} failed and is played again: {outcome.splitlines()[0]}")
        return None


def find_binaries(options: argparse.Namespace) -> None:
    found = find(options.wagerlab)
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


def drive(options: argparse.Namespace, run_flags: Sequence[str], is_quiet: bool = False) -> int:
    """Gives the status of the merge. A quiet one prints nothing, and raises its error."""
    find_binaries(options)
    out: Path = Path(os.path.abspath(options.out))
    check_out(out, options.force)
    store = Store(out)
    with store.held():
        run_flags = [*run_flags, "--bot-timeout", options.bot_timeout]
        count = store.prepare(options.wagerlab, run_flags, options.shards)
        kept = {index for index in range(1, (count or 0) + 1) if store.has(index)}
        if count is None or len(kept) < count:
            with connect(options) as client, closing(Dispatcher(client, options)) as dispatcher:
                scenario = tomllib.loads((store.inputs / "scenario.toml").read_text("utf-8"))
                count = count or count_shards(scenario, sum(dispatcher.workers().values()))
                store.begin(count)
                missing = [index for index in range(1, count + 1) if index not in kept]
                dispatcher.play_all(store, missing, count)
        flags = ["--force"] * options.force + ["--json"] * options.json
        command = [options.wagerlab, "merge", str(store.folder), "--out", str(out), *flags]
        return merge(command, store, out, is_quiet)


def merge(command: Sequence[str], store: Store, out: Path, is_quiet: bool) -> int:
    """Removes the shards only once their result is safe."""
    summary = out / "summary.json"
    before = summary.stat().st_mtime_ns if summary.exists() else None
    try:
        done = subprocess.run(command, capture_output=is_quiet, check=False)
    finally:
        if is_safe := summary.exists() and summary.stat().st_mtime_ns != before:
            store.release()
    if is_quiet and not is_safe:
        raise Failure(done.stderr.decode(errors="replace").strip().removeprefix("error: "))
    return done.returncode


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return drive(*parse(sys.argv[1:] if arguments is None else arguments))
    except Failure as failure:
        print(f"error: {failure.message}", file=sys.stderr)
        return failure.status
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def command() -> NoReturn:
    # Dask logs a traceback for each trouble that the driver then tells in a line.
    logging.disable(logging.CRITICAL)
    warnings.filterwarnings("ignore", module="distributed")
    sys.exit(main())
