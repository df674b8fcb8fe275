"""Each rule checks its side conditions and returns a `Proof`. Its docstring says why it is sound."""
