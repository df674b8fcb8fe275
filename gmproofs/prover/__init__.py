"""Decides a claim by putting searches to work, cheapest first."""
