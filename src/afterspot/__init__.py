"""Afterspot: what each TV airing did."""

import os
from pathlib import Path

from platformdirs import user_cache_path

CACHE = user_cache_path("afterspot")
DEMO_PREFIX = "simulated-demo-"

# A wheel carries the dbt project inside the package; a checkout has it at the root.
_PACKAGE = Path(__file__).resolve().parent
PROJECT_DIR = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]

# numba would otherwise keep its compiled kernels beside the installed source.
os.environ.setdefault("NUMBA_CACHE_DIR", str(CACHE / "kernels"))
