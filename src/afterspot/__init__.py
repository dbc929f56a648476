"""Afterspot: what each TV airing did."""

import os

from platformdirs import user_cache_path

CACHE = user_cache_path("afterspot")

# numba would otherwise keep its compiled kernels beside the installed source.
os.environ.setdefault("NUMBA_CACHE_DIR", str(CACHE / "kernels"))
