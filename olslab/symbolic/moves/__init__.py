"""The lessons' small named moves, and a search for the route that they make between two lines."""

from olslab.symbolic.moves.explanation import Explanation, explain
from olslab.symbolic.moves.guide import SHORT, Guide, Step
from olslab.symbolic.moves.luck import Luck, luck_in
from olslab.symbolic.moves.move import Move

__all__ = ["SHORT", "Explanation", "Guide", "Luck", "Move", "Step", "explain", "luck_in"]
