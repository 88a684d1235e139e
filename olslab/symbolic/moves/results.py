"""The course's definitions and results, each as a move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from olslab.symbolic.moves.move import Move, Options
from olslab.symbolic.moves.terms import Atom, Poly, Sides, Term
from olslab.symbolic.moves.translation import line_of, spoken
from olslab.symbolic.printing import listed
from olslab.symbolic.syntax import statement

ADDING_ZERO = 2  # how awkward it is to bring in something only because it is 0


@dataclass(frozen=True, eq=False)
class Identity:
    """Something to look for, and what to write in its place."""

    old: Poly
    new: Poly

    @cached_property
    def name(self) -> str:
        """The name that the identity is about, such as Sxx."""
        terms = [self.old.term, *self.new.terms, *self.old.terms]
        return next((spoken(t) for t in terms if t.atom and t.atom.kind == "name"), "")

    @cached_property
    def clue(self) -> str:
        """A text that is in the key of every polynomial that this can rewrite."""
        atom = self.old.atoms[0]
        if atom.kind == "Cov" or atom.indices:  # it has other spellings
            return min(atom.uses - {"bracket"})
        return atom.key

    def rewrite(self, poly: Poly) -> Poly:
        """Replace one atom wherever it is a factor, or else the first multiple of several terms."""
        first = self.old.terms[0]
        if len(self.old.terms) == 1 and first.atom and first.number == 1:
            return poly.with_atoms(self._for_atom)
        for term in poly.terms:
            powers = {atom.key: power for atom, power in term.factors}
            if all(powers.get(atom.key, 0) / power >= 1 for atom, power in first.factors):
                multiple = term * first**-1
                wanted = sorted(each.key for each in (self.old * multiple).terms)
                if sorted(each.key for each in poly.terms if each.key in wanted) == wanted:
                    rest = [each for each in poly.terms if each is term or each.key not in wanted]
                    place = rest.index(term)
                    rest[place : place + 1] = (multiple * self.new.term).unbracketed()
                    return Poly(*rest)
        return poly

    def _for_atom(self, atom: Atom) -> Term | None:
        """The atom may have any one index in place of i, and Cov its arguments in any order."""
        if atom.uses != self.old.uses:
            return None
        index = min(atom.indices) if len(atom.indices) == 1 and "i" in self.old.indices else "i"
        spellings = [atom, Atom("Cov", *atom.parts[::-1])] if atom.kind == "Cov" else [atom]
        if self.old.renamed("i", index).key in [each.key for each in spellings]:
            return self.new.renamed("i", index).term
        return None


@dataclass(frozen=True)
class Result:
    """Identities that go by one name. As a source of moves, it uses all of them or any one."""

    move: Move
    identities: Sequence[Identity]

    def reversed(self) -> "Result":
        return Result(self.move, [Identity(each.new, each.old) for each in self.identities])

    def __call__(self, line: Sides) -> Options:
        likely = []
        for identity in self.identities:
            for side in line:
                if identity.clue in side.key and identity.old.uses <= side.uses:
                    likely.append(identity)
                    break
        if likely and (together := self._using(likely, line)):
            yield together
            if len(likely) > 1:
                yield from filter(None, (self._using([each], line) for each in likely))

    def _using(self, identities: list[Identity], line: Sides) -> tuple[Move, Sides] | None:
        names = []
        for each in identities:
            new = tuple([side.everywhere(each.rewrite, each.old.uses) for side in line])
            if new != line:
                line = new
                names.append(each.name)
        if not names:
            return None
        subject = listed(dict.fromkeys(names))
        words, back = (text.format(subject) for text in (self.move.words, self.move.back))
        return replace(self.move, words=words, back=back, family=self.move.skill), line


@cache
def table() -> dict[str, list[Result]]:
    """The sections of results.txt, which describes its own layout."""
    sections: dict[str, list[Result]] = {}
    text = Path(__file__).with_name("results.txt").read_text(encoding="utf-8")
    for section in text.replace(";\n", ";").split("\n[")[1:]:
        heading, *rows = [row for row in section.strip().splitlines() if not row.startswith("#")]
        name, numbers = heading.split("]")
        effort, awkward = map(float, numbers.split())
        for row in rows:
            reasons, equations = row.split(": ")
            words, _, back = reasons.partition(" / ")
            identities = [Identity(*line_of(statement(each))) for each in equations.split(";")]
            from_nothing = 0 if identities[0].new.terms else ADDING_ZERO
            move = Move(words, back, effort, min(words, back), awkward, awkward + from_nothing)
            sections.setdefault(name, []).append(Result(move, identities))
    return sections
