"""A small, quick stand-in for SymPy's trees: a polynomial is terms, and a term is powers of atoms.

Terms stay in the order in which they were written, and like terms stay apart. Factors are sorted
and merged, so Sxx/Sxx is 1. Each object has a `key`, a text that ignores the order of terms;
`uses`, every name and kind of atom in it; and `indices`, those that no sum in it binds.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from olslab.symbolic import notation as N

Exact = int | Fraction
RANK = {str(name): place for place, name in reversed(list(enumerate(N.LATEX)))}
NONE: frozenset[str] = frozenset()
remembered = lru_cache(maxsize=4096)  # the lines of a search share most of their parts


class Shared(type):
    """Gives the same object for the same arguments, so that work on it can be remembered."""

    @remembered
    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        return super().__call__(*arguments, **options)


class Atom(metaclass=Shared):
    """A "name" for SymPy's `source`, a "bracket", a "sum" over `index`, or a call such as "Var"."""

    def __init__(self, kind: str, *parts: "Poly", index: str = "", source: Any = None) -> None:
        self.kind, self.parts, self.index, self.source = kind, parts, index, source
        if kind == "name":
            name = str(source)
            self.key = f"{name}_{index}" if index else name
            self.uses, self.indices = frozenset([name]), frozenset([index]) - {""}
        else:
            self.key = f"{kind.removeprefix('bracket')}{index}({', '.join(p.key for p in parts)})"
            self.uses = NONE.union([kind], *[part.uses for part in parts])
            self.indices = NONE.union(*[part.indices for part in parts]) - {index}
        # A textbook writes constants, then data, then brackets other than xᵢ − x̄, then sums.
        is_long = kind != "name" and self.uses != {"bracket", "x", "xbar"}
        is_call = kind not in ("name", "bracket")
        rank = min(RANK.get(name, len(RANK)) for name in self.uses)
        self.place = (is_call, bool(self.indices), is_long, rank, bool(parts), self.key)


class Term(metaclass=Shared):
    """A number times powers of atoms. Terms that differ only in the number have the same `like`."""

    def __init__(self, number: Exact, *factors: tuple[Atom, Exact]) -> None:
        self.number, self.factors = number, factors
        self.like = " ".join([a.key if p == 1 else f"{a.key}^{p}" for a, p in factors])
        self.key = self.like if number == 1 and factors else f"{number} {self.like}".strip()
        self.atom = None  # the only factor, if it is to the first power
        if len(factors) == 1:
            ((atom, power),) = factors
            self.atom = atom if power == 1 else None
        self.is_bracket = self.atom is not None and self.atom.kind == "bracket" and number == 1

    @remembered
    def __mul__(self, other: "Term") -> "Term":
        if not other.factors:
            return Term(self.number * other.number, *self.factors)
        powers = {atom.key: (atom, power) for atom, power in self.factors}
        for atom, power in other.factors:
            _, earlier = powers.get(atom.key, (atom, 0))
            powers[atom.key] = (atom, earlier + power)
        factors = [(atom, power) for atom, power in powers.values() if power]
        factors.sort(key=lambda factor: factor[0].place)
        return Term(self.number * other.number, *factors)

    def __neg__(self) -> "Term":
        return Term(-self.number, *self.factors)

    def __pow__(self, power: Exact) -> "Term":
        if power == 1:
            return self
        number = 1 if self.number == 1 else Fraction(self.number) ** int(power)
        return Term(number, *[(atom, own * power) for atom, own in self.factors])

    @property
    def is_indexed(self) -> bool:
        """Whether an entry such as xᵢ stands anywhere in it."""
        return "_" in self.like

    def split(self, chosen: Callable[[Atom, Exact], Any]) -> tuple["Term", "Term"]:
        """The number with the factors that are not chosen, and the factors that are."""
        rest = Term(self.number, *[factor for factor in self.factors if not chosen(*factor)])
        return rest, Term(1, *[factor for factor in self.factors if chosen(*factor)])

    def unbracketed(self) -> tuple["Term", ...]:
        """The terms inside, if this is only a bracket; otherwise this term."""
        return self.atom.parts[0].terms if self.atom and self.is_bracket else (self,)


class Poly(metaclass=Shared):
    """Terms added together. A bracket around the whole is dropped, and so is a term that is 0."""

    def __init__(self, *terms: Term) -> None:
        terms = tuple([term for term in terms if term.number])
        self.terms = terms[0].unbracketed() if len(terms) == 1 else terms
        self.key = " + ".join(sorted([term.key for term in self.terms]))
        self.atoms = [atom for term in self.terms for atom, _ in term.factors]
        self.uses = NONE.union(*[atom.uses for atom in self.atoms])
        self.indices = NONE.union(*[atom.indices for atom in self.atoms])

    def __sub__(self, other: "Poly") -> "Poly":
        return Poly(*self.terms, *[-term for term in other.terms])

    def __mul__(self, factor: Term) -> "Poly":
        return Poly(*[part for term in self.terms for part in (term * factor).unbracketed()])

    def __pow__(self, power: Exact) -> Term:
        """One term. A root is shared among factors unless that could lose a sign or a number."""
        whole = self.term
        if power == 1 or len(self.terms) > 1:
            return whole**power
        is_plain = whole.number == 1 and all(own % 2 for _, own in whole.factors)
        if (power % 1 and not is_plain) or (power < 0 and not self.terms):
            return Term(1, (Atom("bracket", self), power))
        return whole**power

    @property
    def term(self) -> Term:
        """The whole as one term, in a bracket if it needs one."""
        if len(self.terms) > 1:
            return Term(1, (Atom("bracket", self), 1))
        return self.terms[0] if self.terms else Term(0)

    def with_atoms(self, change: Callable[[Atom], Term | None]) -> "Poly":
        """Each factor replaced, where `change` has something for it; if none, the same object."""
        values = {atom: value for atom in self.atoms if (value := change(atom))}
        return self._with(values) if values else self

    def _with(self, values: Mapping[Atom, Term]) -> "Poly":
        terms: list[Term] = []
        for term in self.terms:
            kept = [(atom, power) for atom, power in term.factors if atom not in values]
            new = term if len(kept) == len(term.factors) else Term(term.number, *kept)
            for atom, power in term.factors:
                if atom in values:
                    new *= Poly(values[atom]) ** power
            # A bracket that was there stays, but none is added around what replaces a whole term.
            terms += [new] if term.is_bracket else new.unbracketed()
        return Poly(*terms)

    def everywhere(self, rule: Callable[["Poly"], "Poly"], needs: frozenset[str] = NONE) -> "Poly":
        """Apply a rule at every depth, innermost first, wherever all that it `needs` is in use."""
        if not needs <= self.uses:
            return self
        values = {}
        for atom in self.atoms:
            if atom.parts and needs <= atom.uses and (value := _inside(atom, rule, needs)):
                values[atom] = value
        return rule(self._with(values) if values else self)

    @remembered
    def renamed(self, old: str, new: str) -> "Poly":
        """With another letter, or a number, for a free index."""

        def rename(atom: Atom) -> Term | None:
            if old not in atom.indices or old == new:
                return None
            if atom.kind == "name":
                return Term(1, (Atom("name", index=new, source=atom.source), 1))
            return call(atom.kind, *[p.renamed(old, new) for p in atom.parts], index=atom.index)

        return self.with_atoms(rename)


@remembered
def _inside(atom: Atom, rule: Callable[[Poly], Poly], needs: frozenset[str]) -> Term | None:
    parts = tuple([part.everywhere(rule, needs) for part in atom.parts])
    return None if parts == atom.parts else call(atom.kind, *parts, index=atom.index)


def call(kind: str, *arguments: Poly | Term, index: str = "") -> Term:
    """A bracket, a sum or a call, in its one standard spelling."""
    parts = [each if isinstance(each, Poly) else Poly(each) for each in arguments]
    if kind == "bracket" or (not parts[0].terms and kind != "TrialSSE"):
        return parts[0].term
    if kind == "sum" and parts[0].indices <= {index}:
        parts, index = [parts[0].renamed(index, "i")], "i"
    if kind == "Cov" and parts[0].key == parts[1].key:
        kind, parts = "Var", parts[:1]
    return Term(1, (Atom(kind, *parts, index=index), 1))


# One side for an expression; a left and a right side for each equation.
Sides = tuple[Poly, ...]
