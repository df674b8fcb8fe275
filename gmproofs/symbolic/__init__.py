"""Everything that touches sympy. The kernel never imports it."""
