"""A symbolic proof checker for probabilistic graphical models."""
