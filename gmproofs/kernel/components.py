"""Which factors are tied together by the names that they share."""

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)


def components(scopes: Sequence[Iterable[Name]], held: Container[Name]) -> Iterator[list[int]]:
    """The places of the scopes, grouped so that two groups share only names that are held fixed."""
    users: dict[Name, list[int]] = {}
    for place, scope in enumerate(scopes):
        for name in scope:
            if name in users:
                users[name].append(place)
            elif name not in held:
                users[name] = [place]
    placed = [False] * len(scopes)
    for start in range(len(scopes)):
        if not placed[start]:
            placed[start], group = True, [start]
            for place in group:
                for name in scopes[place]:
                    for other in users.pop(name, ()):
                        if not placed[other]:
                            placed[other] = True
                            group.append(other)
            yield group
