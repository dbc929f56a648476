"""Lets `python -m afterspot` stand for the command."""

from afterspot.cli import main

raise SystemExit(main())
