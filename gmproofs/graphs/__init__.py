"""Families of graphs, and functions and facts of one graph."""
