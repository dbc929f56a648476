"""The TV-Impact paper: CausalImpact on each ad group, and its four measures."""
