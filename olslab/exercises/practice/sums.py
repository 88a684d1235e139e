"""The sum of a product of two brackets, rewritten with means and centred sums."""

from collections import Counter
from dataclasses import dataclass

from olslab.exercises.practice.parts import Formula, added, total

# Terms that are added together: a number, and the names that it multiplies.
TypedTerms = list[tuple[int, str]]
ORDER = ["n", "xbar", "ybar", "x_i", "y_i"]
CENTRED = {
    "sum(x_i x_i)": ("Sxx", "n xbar xbar"),
    "sum(x_i y_i)": ("Sxy", "n xbar ybar"),
    "sum(y_i y_i)": ("Syy", "n ybar ybar"),
}


@dataclass(frozen=True, repr=False)
class SumOfProducts(Formula):
    """The sum over the points of one bracket times another."""

    left: TypedTerms
    right: TypedTerms

    @property
    def words(self) -> str:
        return f"Here is a sum over $n$ points:\n\n{self.markdown()}."

    @property
    def typed(self) -> str:
        left, right = added(*self.left), added(*self.right)
        return total(f"({left})^2" if left == right else f"({left}) ({right})")


def rewriting(product: SumOfProducts, slip: str = "") -> list[str]:
    """The derivation, as it goes if one slip is made and the rest is done rightly."""
    terms = [(a * b, f"{one} {other}") for a, one in product.left for b, other in product.right]
    if slip == "cross terms":
        del terms[1:3]
    if slip == "sign":
        number, names = terms.pop()
        terms.append((-number, names))
    split = [(number, _summed(names, slip)) for number, names in _collected(terms)]
    times = "" if slip == "total as mean" else "n"
    means = [
        (number, names.replace("sum(x_i)", f"{times} xbar").replace("sum(y_i)", f"{times} ybar"))
        for number, names in split
    ]
    sign = {"not centred": 0, "short cut sign": -1}.get(slip, 1)
    bracketed, opened = [], []
    for number, names in means:
        if names in CENTRED:
            centred, rest = CENTRED[names]
            short_cut = f"({_written([(1, centred), (sign, rest)])})" if sign else centred
            bracketed.append((number, short_cut))
            opened += [(number, centred), (1 if slip == "half multiplied" else sign * number, rest)]
        else:
            bracketed.append((number, names))
            opened.append((number, names))
    lines = [_written(stage) for stage in (split, means, bracketed, opened)]
    return [product.typed, total(_written(terms)), *lines]


def _summed(names: str, slip: str) -> str:
    data = [name for name in names.split() if name.endswith("_i")]
    constants = [name for name in names.split() if name not in data]
    if slip == "constant once" and not data:
        return names
    sums = map(total, data) if slip == "product of sums" and data else [total(*data)]
    return " ".join([*constants, *sums])


def _collected(terms: TypedTerms) -> TypedTerms:
    numbers: Counter[str] = Counter()
    for number, names in terms:
        factors = names.split()
        if set(factors) <= set(ORDER):
            factors.sort(key=ORDER.index)
        numbers[" ".join(factors)] += number
    return [(number, names) for names, number in numbers.items()]


def _written(terms: TypedTerms) -> str:
    text = added(*_collected(terms))
    for name in [*ORDER, "sum(x_i)", "sum(y_i)"]:
        text = text.replace(f"{name} {name}", f"({name})^2")
    return text
