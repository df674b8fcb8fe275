"""Small distributions of four variables. `0110:2` is a row of states with its weight, which is 1 by default."""

Weights = dict[tuple[int, ...], int]


def _sparse(text: str) -> Weights:
    cells = (cell.partition(":") for cell in text.split())
    return {tuple(map(int, row)): int(weight or 1) for row, _, weight in cells}


# Up to renaming, every set of independences on four variables is what some of these have in common.
WITH_ZEROS = tuple(
    map(
        _sparse,
        (
            "0000 1100",
            "0000 1110",
            "0000 1111",
            "0000 0110 1010 1100",
            "0000 0110 1011 1101",
            "0000 0011 0101 0110 1001 1010 1100 1111",
            "0111 1000 1011 1101",
            "0101 1001:2 1010 1011 1101 1111",
            "0100:2 0111 1010 1011 1110",
            "0000 0001:2 0100 0101 1101 1110",
            "0000 0112 0221 1011 1120 1202 2022 2101 2210",
            "0000 0111 1012 1103",
            "0000 0011 0102 0113 1003 1012 1101 1110",
        ),
    )
)
POSITIVE = ()
