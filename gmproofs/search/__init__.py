"""Proposes witnesses to the kernel. A bug here can cost an `unknown`, never a wrong verdict."""
