"""Reads the user's files into typed tables, and accounts for every row."""
