"""The meaning of formulas and claims, given tables. It shares no algebra with the normal form."""
