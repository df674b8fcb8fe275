"""The only code that can say proved or refuted. It checks; it never searches.

Read it in this order. Each part uses only those before it.

proofs.py, components.py, derivatives.py    the record of a proof, and two tools
signs.py, definedness.py                    what the shape of a formula shows, with zeros
evaluator/                                  what a formula means in one world, and so what a counterexample is
forms/                                      the normal form
rules/                                      every way to make a proof
"""
