"""The POKS links as a picture: prerequisites below what they lead to."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..engine.core.arrays import Floats, Mask

COLUMN_WIDTH, ROW_HEIGHT, NODE_HEIGHT, MARGIN, MOST_IN_A_ROW, MOST_IN_A_BOX = 140, 72, 28, 24, 7, 4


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
    width: int
    height: int


def draw_graph(links: Mask, difficulty: Floats) -> Graph:
    """Questions that all imply each other share a box, and a link that follows from two others is left out."""
    members = _boxes(links & links.T, difficulty)
    # Only links from harder to easier boxes, which also rules out cycles.
    needs = np.tril([[links[np.ix_(a, b)].mean() >= 0.5 for b in members] for a in members], -1)
    reach = needs.copy()
    for box in range(len(members)):
        reach[box] |= reach[needs[box]].any(axis=0)
    needs &= (needs.astype(int) @ reach) == 0
    rows = _rows(needs)
    # Staggered rows let a link pass between the boxes of a row that it skips.
    skips = needs.sum() > sum(needs[np.ix_(upper, lower)].sum() for lower, upper in pairwise(rows))
    inner = COLUMN_WIDTH * max(map(len, rows))
    nodes: dict[int, Node] = {}
    for level, row in enumerate(rows):
        # Each box goes as near above its prerequisites as the others allow.
        row.sort(
            key=lambda box: np.mean([nodes[below].x for below in np.flatnonzero(needs[box]).tolist()] or [inner // 2])
        )
        for place, box in enumerate(row):
            x = MARGIN + inner * (place + 0.5 + 0.15 * skips * (-1) ** level) / len(row)
            nodes[box] = Node(
                sorted(question + 1 for question in members[box]),
                round(x),
                MARGIN + (len(rows) - 1 - level) * ROW_HEIGHT,
            )
    edges = [
        (nodes[below], nodes[above], _curve(nodes[below], nodes[above])) for above, below in np.argwhere(needs).tolist()
    ]
    return Graph(list(nodes.values()), edges, 2 * MARGIN + inner, 2 * MARGIN + (len(rows) - 1) * ROW_HEIGHT)


def _boxes(mutual: Mask, difficulty: Floats) -> list[list[int]]:
    boxes: list[list[int]] = []
    for question in np.argsort(difficulty, kind="stable").tolist():
        box = next((box for box in boxes if len(box) < MOST_IN_A_BOX and mutual[question, box].all()), None)
        if box is None:
            boxes.append(box := [])
        box.append(question)
    return boxes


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
    return f"M{start.x} {low}C{start.x} {low - 22} {tip} {high + 26} {tip} {high}"
