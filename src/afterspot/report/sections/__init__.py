"""Each function returns one section of the report, or None when its marts are empty."""
