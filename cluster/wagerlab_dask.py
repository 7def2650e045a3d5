#!/usr/bin/env python3
"""The Python package's driver for Dask, for a clone in which the package is not installed."""

import importlib.util
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "python/wagerlab/_dask_driver.py"

spec = importlib.util.spec_from_file_location("wagerlab_dask_driver", SOURCE)
if spec and spec.loader and SOURCE.exists():
    driver = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(driver)
else:
    # This is a copy outside the clone.
    driver = importlib.import_module("wagerlab._dask_driver")


def __getattr__(name: str) -> object:
    return getattr(driver, name)


if __name__ == "__main__":
    driver.command()
