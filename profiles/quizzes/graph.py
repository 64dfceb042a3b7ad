"""The POKS links as a picture: prerequisites below what they lead to."""

from dataclasses import dataclass

import numpy as np

from ..engine.arrays import Floats, Mask

WIDTH, ROW_HEIGHT, NODE_HEIGHT, MARGIN, MOST_IN_A_ROW, MOST_IN_A_BOX = 840, 84, 28, 24, 7, 4


@dataclass(frozen=True)
class Node:
    numbers: list[int]  # its questions, from 1
    x: int
    y: int

    @property
    def label(self) -> str:
        return ", ".join(map(str, self.numbers))

    @property
    def box(self) -> tuple[int, int, int, int]:
        width = 20 + 7 * len(self.label)
        return self.x - width // 2, self.y - NODE_HEIGHT // 2, width, NODE_HEIGHT


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node, str]]  # a prerequisite, what it leads to, and the curve between them
    height: int
    width = WIDTH


def draw_graph(links: Mask, difficulty: Floats) -> Graph:
    """Questions that all imply each other share a box, and a link that follows from two others is left out."""
    members: list[list[int]] = []
    for question in np.argsort(difficulty, kind="stable").tolist():
        box = next(
            (box for box in members if len(box) < MOST_IN_A_BOX and (links & links.T)[question, box].all()), None
        )
        if box is None:
            members.append(box := [])
        box.append(question)
    # Only links from harder to easier boxes, which also rules out cycles.
    needs = np.tril([[links[np.ix_(a, b)].mean() >= 0.5 for b in members] for a in members], -1)
    reach = needs.copy()
    for box in range(len(members)):
        reach[box] |= reach[needs[box]].any(axis=0)
    needs &= (needs.astype(int) @ reach) == 0
    rows = _rows(needs)
    nodes: dict[int, Node] = {}
    for level, row in enumerate(rows):
        # Each box goes as near above its prerequisites as the others allow.
        row.sort(
            key=lambda box: np.mean([nodes[below].x for below in np.flatnonzero(needs[box]).tolist()] or [WIDTH // 2])
        )
        for place, box in enumerate(row):
            x = WIDTH * (place + 0.5 + 0.15 * (-1) ** level) / len(row)
            nodes[box] = Node(
                sorted(question + 1 for question in members[box]),
                round(x),
                MARGIN + (len(rows) - 1 - level) * ROW_HEIGHT,
            )
    edges = [
        (nodes[below], nodes[above], _curve(nodes[below], nodes[above])) for above, below in np.argwhere(needs).tolist()
    ]
    return Graph(list(nodes.values()), edges, 2 * MARGIN + (len(rows) - 1) * ROW_HEIGHT)


def _rows(needs: Mask) -> list[list[int]]:
    rows: list[list[int]] = []
    levels: list[int] = []
    for box, own in enumerate(needs):
        level = max((levels[below] + 1 for below in np.flatnonzero(own)), default=0)
        while level < len(rows) and len(rows[level]) == MOST_IN_A_ROW:
            level += 1
        rows += [[]] * (level == len(rows))
        rows[level].append(box)
        levels.append(level)
    return rows


def _curve(start: Node, end: Node) -> str:
    low, high = start.y - NODE_HEIGHT // 2, end.y + NODE_HEIGHT // 2 + 2
    tip = end.x + max(-10, min(10, (start.x - end.x) // 20))
    return f"M{start.x} {low}C{start.x} {low - 30} {tip} {high + 34} {tip} {high}"
