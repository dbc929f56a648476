"""Lift from one structural model over a brand's whole timeline."""
