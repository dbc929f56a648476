"""Second-by-second audience from people-meter minutes."""
