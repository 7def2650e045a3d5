"""Playing a scenario on a Dask cluster: `run`, or `python -m wagerlab.dask`."""

import os
import warnings
from collections.abc import Mapping
from contextlib import closing
from typing import Any

try:
    from distributed import Client
    from distributed.deploy.cluster import Cluster
except ModuleNotFoundError:
    raise ImportError('a cluster needs Dask: pip install "dask[distributed]"') from None

from . import _dask_driver, _scenario
from ._commands import load
from ._errors import Error, Warning, checked_flag, checked_path, error
from ._results import Result
from ._scenario import PathLike, Strategies
from ._values import Writer


def run(
    scenario: PathLike,
    strategies: Strategies | None = None,
    *,
    out: PathLike,
    client: Client | Cluster | str | None = None,
    rules: Mapping[str, Any] | None = None,
    data: object = None,
    force: bool = False,
    allow_exec: bool = False,
    **flags: object,
) -> Result:
    """Like `wagerlab.run`, in shards. After a failure, the same call resumes.

    `client` is a Client, a cluster or a scheduler's address; without one, this machine plays.
    Any other argument is a flag of the driver or of the command, such as `runs` or `shards`.
    """
    if not isinstance(scenario, str | os.PathLike):
        raise error("a cluster plays a scenario by its name or path", "save it as a TOML file")
    if not isinstance(client, Client | Cluster | str | None):
        raise error(f"`client` is a {type(client).__name__}", "give a Client or an address")
    arguments = [checked_path("scenario", scenario), f"--out={checked_path('out', out)}"]
    arguments += ["--force"] * checked_flag("force", force)
    arguments += ["--allow-exec"] * checked_flag("allow_exec", allow_exec)
    for label, strategy in _scenario.labelled(strategies):
        if callable(strategy):
            raise error(
                f"`{label}` is a function, and workers play only what the command can",
                "write it as a rule file or as a program, or use wagerlab.run",
            )
        arguments.append(f"--strategy={f'{label}=' if label else ''}{os.fsdecode(strategy)}")
    with closing(Writer()) as writer:
        for key, value in _scenario.settings(writer, data, rules, flags):
            is_rule = key.startswith("rules.")
            arguments.append(
                f"--set={key}={value}" if is_rule else f"--{key.replace('_', '-')}={value}"
            )
        try:
            options, run_flags = _dask_driver.parse(arguments, raises=True)
            options.scheduler = client or options.scheduler
            _dask_driver.drive(options, run_flags, is_quiet=True)
        except _dask_driver.Failure as failure:
            raise Error(failure.message) from None
        except (OSError, ValueError) as cause:
            raise Error(str(cause)) from cause
    result = load(out)
    for warning in result.warnings:
        warnings.warn(warning, Warning, stacklevel=2)
    return result


if __name__ == "__main__":
    _dask_driver.command()
