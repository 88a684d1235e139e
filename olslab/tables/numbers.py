"""Read numbers, with either decimal mark and with a unit."""

import re

import pandas as pd

from olslab.tables.cells import NUMBER, ParsedColumn, Style

CURRENCIES = {"$", "€", "£", "¥"}
_SIGN_OR_LAST_WORD = re.compile(r"[$€£¥%]|[^\d\s.,)]+(?=\)?$)")
_NO_PART_OF_A_NUMBER = re.compile(r"(?m)[^\d\n]+$|[^-−–(\d.eE\n]")


def decimal_marks(cells: list[str]) -> set[str]:
    """Return each decimal mark without which some number cannot be read."""
    needed = set()
    for cell in cells:
        possible = [mark for mark in ".," if re.fullmatch(NUMBER[mark], cell)]
        if len(possible) == 1:
            needed.add(possible[0])
    return needed


def read_numbers(cells: pd.Series, shape: pd.Series, style: Style) -> ParsedColumn:
    """Read cells that all spell numbers. `shape` has each cell with its digits made alike."""
    marks, mark_doubt = _marks(cells, shape, style)
    unit, unit_doubt = _unit(shape)
    mark_of = {s: decimal_marks([s]) or marks for s in shape.unique()}  # its own, if it shows one
    has_comma = shape.isin([s for s in mark_of if mark_of[s] == {","}])
    comma_to_point = str.maketrans(",", ".", ".")
    with_points = cells.mask(has_comma, cells[has_comma].str.translate(comma_to_point))
    # A pattern is far quicker on one long text than on each cell in turn.
    text = _NO_PART_OF_A_NUMBER.sub("", "\n".join(with_points.tolist()))
    plain = pd.Series(re.sub("[−–(]-?", "-", text).split(), cells.index, dtype=object)
    numbers = pd.to_numeric(plain, errors="coerce", dtype_backend="numpy_nullable")
    return ParsedColumn(numbers, unit=unit, doubt=unit_doubt or mark_doubt)


def _marks(cells: pd.Series, shape: pd.Series, style: Style) -> tuple[set[str], str]:
    """Return the decimal mark for cells that fit both, and a question if that is not certain."""
    shapes = list(shape.unique())
    own = decimal_marks(shapes)
    unclear = [s for s in shapes if re.search(r"[.,]\d", s) and not decimal_marks([s])]
    if len(own) == 1:
        # 3.5 settles 1.250. It settles 1,250 only if a number such as 1,250.5 shows the grouping.
        (mark,) = own
        is_grouped = any(re.search("[.,].*[.,]", s) for s in shapes)
        if is_grouped or all(mark in s for s in unclear):
            return own, ""
    if style.decimal:
        return {style.decimal}, ""
    if not unclear or (not own and len(style.marks) == 1):
        return style.marks, ""
    line = shape.isin(unclear).idxmax()
    return style.marks, (
        f"{cells[line]!r} on line {line}, whose mark may set off decimals or thousands. "
        'Pass decimal="." if a half is 0.5, or decimal="," if it is 0,5.'
    )


def _unit(shape: pd.Series) -> tuple[str, str]:
    """Return the unit, and a question if not all cells have it. A currency may be left off."""
    units = {s: "".join(_SIGN_OR_LAST_WORD.findall(s)) for s in shape.unique()}
    unit = max(units.values())  # any one that is not empty
    allowed = {unit, ""} if unit in CURRENCIES else {unit}
    others = [s for s in units if units[s] not in allowed]
    if not others:
        return unit, ""
    return unit, (
        f"numbers in {unit}, but not on line {shape.isin(others).idxmax()}, so their "
        "units may differ. Give them one unit in the file."
    )
