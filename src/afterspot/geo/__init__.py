"""Geo tests: what advertising in some markets did, judged against the markets without it."""
