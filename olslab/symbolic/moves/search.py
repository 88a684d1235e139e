"""Find a short route of moves between two lines.

Both ends are pushed along the routine moves until they meet, which gives some route. Then every
move is tried from the lines on and near the best route so far, and each new line is pushed along
in turn. A route may take any move backwards. The work is counted in lines, and never timed.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from math import inf

from olslab.symbolic.moves import equations
from olslab.symbolic.moves.algebra import SQUARE
from olslab.symbolic.moves.move import Move, Options, Repertoire
from olslab.symbolic.moves.terms import Sides

MAX_WIDTH = 400  # of a line that the search keeps
MAX_TRAIL = 40  # lines through which the routine is followed at one go
BATCH = 6  # lines from which every move is tried before the best route is found again

# Costs, in which a line counts 1.
WIDTH = 60  # this many characters cost one more
WIDE, EXCESS = 110, 20  # and beyond a wide line's end, so do this many
NESTED = 1.5  # for a sum inside a sum
HABIT = 0.2  # what a step saves by being the routine one
DETOUR = 3.5  # how much dearer than the best route a route through a line worth trying may be
BREVITY = 24  # until the ends meet, a line's own cost counts this many times the way to it


@dataclass(eq=False, slots=True)
class Node:
    """A line, what it costs to write it, and the move to each of its neighbours."""

    line: Sides
    number: int
    cost: float
    moves: dict["Node", Move] = field(default_factory=dict)
    pushed: bool = False
    usual: "Node | None" = None  # where the routine goes from here
    expanded: bool = False
    room: float = inf  # what more lines can cost, on a route through here that beats the best


class RouteSearch:
    """The lines met on the way from `start` to `end`. No move with `banned` words is made."""

    def __init__(
        self, moves: Repertoire, start: Sides, end: Sides, banned: Collection[str]
    ) -> None:
        self.moves, self.banned = moves, banned
        self.nodes: dict[str, Node] = {}
        self.balances: dict[str, list[Node]] = {}
        self.start, self.end = self._node(start), self._node(end)

    def path(self, allowance: int) -> list[Node] | None:
        """The best route, with both its ends, that is found by writing `allowance` lines."""
        if self.start is self.end:
            return [self.start]
        for node in (self.start, self.end):
            self._expand(node)
            if self.end in self.start.moves:
                return [self.start, self.end]
        if allowance and not any(self.end in node.moves for node in self.start.moves):
            self._explore(allowance)
        # However much has been written, no line of the route may have a short cut left untried.
        while (path := self._cheapest()) and not all(node.expanded for node in path):
            for node in path:
                self._expand(node)
        return path

    def in_order(self, path: list[Node]) -> Iterator[Sides]:
        """The lines between a path's ends, made afresh so that their terms keep their order."""
        line = self.start.line
        for node in path[1:-1]:
            options = self._allowed(self.moves.every_move(line))
            line = next((new for _, new in options if self._node(new) is node), node.line)
            yield line

    def _cheapest(self) -> list[Node] | None:
        before = self._distances(forwards=True)[1]
        path = [self.end]
        while path[-1] in before:
            path.append(before[path[-1]])
        return path[::-1] if path[-1] is self.start else None

    def _explore(self, allowance: int) -> None:
        self._push(self.start, inf)
        self._push(self.end, inf)
        # The routine would undo a square that has just been made, so it never looks promising.
        squares = [node for node, move in self.start.moves.items() if move.back == SQUARE.words]
        batch = [self.start, self.end, *squares]
        while batch and len(self.nodes) < allowance:
            for node in batch:
                self._expand(node)
                for neighbour in list(node.moves):
                    if len(self.nodes) < allowance:
                        self._push(neighbour, node.room)
            batch = self._promising()[:BATCH]

    def _node(self, line: Sides) -> Node:
        """The one node for lines that differ only in the order of terms, sides or equations."""
        keys = [side.key for side in line]
        key = ";".join(sorted("=".join(sorted(keys[k : k + 2])) for k in range(0, len(keys), 2)))
        if key in self.nodes:
            return self.nodes[key]
        cost = 1 + len(key) / WIDTH + max(0, len(key) - WIDE) / EXCESS
        sums = [atom for side in line for atom in side.atoms if atom.kind == "sum"]
        if any("sum" in atom.parts[0].uses for atom in sums):
            cost += NESTED
        node = self.nodes[key] = Node(line, len(self.nodes), cost)
        if len(line) > 1:
            alike = self.balances.setdefault(equations.balance(line), [])
            for other in alike:
                self._join(other, node, equations.ACROSS)
            alike.append(node)
        return node

    def _join(self, old: Node, new: Node, move: Move) -> None:
        if new is not old and (new not in old.moves or move.awkward < old.moves[new].awkward):
            old.moves[new], new.moves[old] = move, move.reversed()

    def _allowed(self, options: Iterable[tuple[Move, Sides]]) -> Options:
        for move, new in options:
            is_banned = move.words in self.banned or move.back in self.banned
            if not is_banned and sum(len(side.key) for side in new) <= MAX_WIDTH:
                yield move, new

    def _expand(self, node: Node) -> None:
        if not node.expanded:
            node.expanded = True
            for move, line in self._allowed(self.moves.every_move(node.line)):
                self._join(node, self._node(line), move)

    def _push(self, node: Node, room: float) -> None:
        """Follow the routine until it ends, or its lines cost more than there is room for."""
        trail = [node]
        while len(trail) < MAX_TRAIL and room > node.cost - HABIT:
            room -= node.cost - HABIT
            if not node.pushed:
                self._take_usual_move(node, trail)
            if node.usual is None or node.usual in trail:
                return
            node = node.usual
            trail.append(node)

    def _take_usual_move(self, node: Node, trail: list[Node]) -> None:
        """Make the first routine move that does not lead back."""
        node.pushed = True
        for move, line in self._allowed(self.moves.routine_moves(node.line)):
            if (new := self._node(line)) not in trail:
                self._join(node, new, move)
                node.usual = new
                return

    def _distances(self, forwards: bool) -> tuple[dict[Node, float], dict[Node, Node]]:
        """Dijkstra's algorithm from one end: the cost to each line, and the line before it."""
        first, last = (self.start, self.end) if forwards else (self.end, self.start)
        costs, before = {first: 0.0}, {}
        queue = [(0.0, first.number, first)]
        while queue:
            cost, _, node = heappop(queue)
            if cost > costs.get(last, inf) + DETOUR + 1e-6:
                break
            if cost > costs[node]:
                continue
            for other, move in node.moves.items():
                step = other.cost + move.awkward if forwards else node.cost + move.awkward_back
                if other is node.usual or node is other.usual:
                    step -= HABIT
                if cost + step < costs.get(other, inf):
                    costs[other], before[other] = cost + step, node
                    heappush(queue, (cost + step, other.number, other))
        return costs, before

    def _promising(self) -> list[Node]:
        """The lines to try every move from: the nearest to the best route, or else the shortest."""
        there = self._distances(forwards=True)[0]
        back = self._distances(forwards=False)[0]
        reached = there | back
        fresh = [node for node in reached if not node.expanded]
        if self.end not in there:
            return sorted(fresh, key=lambda node: BREVITY * node.cost + reached[node])
        through = {}
        for node in fresh:
            ahead, behind = there.get(node, inf), back.get(node, inf)
            if ahead + behind <= there[self.end] + DETOUR:
                through[node] = round(ahead + behind, 6)
                node.room = there[self.end] - min(ahead, behind)
        return sorted(through, key=through.__getitem__)
