"""Follow a written argument, one = sign at a time.

An = sign can claim that two expressions are always equal, define a name, set up an equation, or
state one that follows from those above. A step is refuted only when none of these fits it.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from sympy import Derivative, Expr, Indexed, IndexedBase, S, Sum, Symbol, Tuple

from olslab.symbolic import notation as N
from olslab.symbolic import trees
from olslab.symbolic.claims import BOTH_ZERO
from olslab.symbolic.errors import Unreadable
from olslab.symbolic.proofreading.chains import Stretch
from olslab.symbolic.proofreading.figures import (
    are_independent,
    puts_in_figures,
    reports_a_figure,
    rounded,
)
from olslab.symbolic.proofreading.links import Link, Text
from olslab.symbolic.proofreading.steps import ReadLink, Remark
from olslab.symbolic.prover import Verdict
from olslab.symbolic.statements import Statement
from olslab.symbolic.syntax import Row, name_in, pair_of

DATA = {N.n, N.x, N.y, N.x0, N.y0, N.X, N.x_vec, N.y_vec}
ESTIMATES = {N.beta0hat, N.beta1hat, N.sigmahat}
SUMMARIES = {Sum, N.xbar, N.ybar, N.Sxx, N.Sxy, N.r}
SPREADS = {N.Sxx, N.Sxy, N.Syy, N.sx**2, N.sy**2}
MAX_STANDING = 4  # equations that a later line may draw on


@dataclass
class Argument:
    """What a text has set up so far, and the remarks on it.

    Attributes
    ----------
    standing
        The equations that later lines may use. `previous` is the last one that was written.
    premise
        The last equation that was taken as given.
    opening
        Where the remark on `previous` stands, if it was true by itself and may begin a chain.
    is_fitted
        Whether the text has shown that its b₀ and b₁ are the estimates.
    undefined
        The names whose meaning a step has needed, and the text has not given.
    """

    text: Text
    remarks: list[Remark] = field(default_factory=list)
    standing: list[Link] = field(default_factory=list)
    previous: Link | None = None
    premise: Link | None = None
    opening: int | None = None
    is_fitted: bool = False
    undefined: set[Any] = field(default_factory=set)
    has_unread_premise: bool = False

    @property
    def _above(self) -> Statement | None:
        line = self.text.shown(self.previous) if self.previous else None
        return line if isinstance(line, Statement) else None

    def suppose(self, row: Row) -> None:
        """Take a fact as given, without showing it."""
        if len(row.sides) < 2:
            raise row.sides[0].error("what is given needs an = sign.", 0)
        self.follow(Stretch(replace(row, lead="given")))
        for remark in self.remarks:
            if isinstance(remark.line, Unreadable):
                raise remark.line
        self.remarks, self.previous, self.opening = [], None, None

    def look_ahead(self, row: Row) -> None:
        """Note a definition that may stand below the first use of its name, as after "where"."""
        if row.continues or len(row.sides) == 1:
            return
        line = self.text.shown(link := Link(row, 0, 1))
        if isinstance(line, Unreadable):
            return
        is_new = self._brings_a_name(line) and (row.lead == "given" or line.left.is_Indexed)
        has_other_weights = line.left == N.k[N.i] and line.is_equation and not line.right.has(N.k)
        if is_new or (has_other_weights and not self.text.is_true(link)):
            self.text.define(link)

    def follow(self, stretch: Stretch) -> None:
        """Judge each new link of a chain. A side that cannot be read is passed over."""
        row = stretch.row
        read: dict[int, Statement] = {}
        for place in range(len(row.sides)):
            side = self.text.shown(Link(row, place, place))
            if isinstance(side, Unreadable):
                if place >= stretch.start:
                    self.remarks.append(Remark(side, "unreadable"))
                self.has_unread_premise |= row.lead == "given" and len(row.sides) > 1
                continue
            if read and place >= stretch.start:
                so_far = Statement.together([*read.values(), side])
                remark = self._judged(Link(row, max(read), place), so_far)
                if place == stretch.start:
                    self.remarks.append(remark.after_a_side_fact(stretch.is_sure))
                else:
                    self.remarks.append(replace(remark, continues=len(read) > 1))
            read[place] = side
        if len(row.sides) == 1 and read:
            self.remarks.append(Remark(read[0], notes=("No = sign joins this to another line.",)))

    def _judged(self, link: Link, so_far: Statement) -> Remark:
        line = self.text.shown(link)
        if isinstance(line, Unreadable):
            return Remark(line, "unreadable")
        if link.first == 0 and self._defines(link, line):
            return self._defined(link, line)
        left, right = map(self._unknowns, line.sides)
        step = ReadLink(link, line, left, right, so_far.has(Derivative))
        if step.is_a_line:
            self.text.keep_to(link)
        try:
            remark = self._weighed(step)
            if self._is_its_own_variance(step):
                self.text.define(link)
            return remark
        except Unreadable as error:
            return Remark(error, "unreadable")
        except ValueError as error:  # matrices that do not fit, or givens that cannot hold
            return Remark.of(line, Verdict("undecided", reason=str(error).rstrip(".")))

    def _weighed(self, step: ReadLink) -> Remark:
        """Try each sense in which a step can be right, and else say why it is wrong."""
        from_previous = None
        if step.is_equation and self.previous:
            from_previous = self.text.equivalent(self.previous, step.link)
            if from_previous:
                self._go_on_from(step.link)
                if step.gives_an_estimate and not self.text.is_true(step.link):
                    self.text.define(step.link)  # of another model, as through the origin
                return Remark.of(step.line, from_previous)
        verdict = self._by_itself(step)
        if verdict:
            shown = self.text.shown(step.link)  # in the reading that has made it true
            if verdict.claim and verdict.claim.has(*N.MOMENTS) and not step.line.has(*N.MOMENTS):
                shown = verdict.claim  # Var(Y) is a true variance, and not the sample's
            step = replace(step, line=shown) if isinstance(shown, Statement) else step
            if step.is_equation:
                ends_row = step.link.second == len(step.link.row.sides) - 1
                self.opening = len(self.remarks) if ends_row and not self.previous else None
                self._set_up(step.link)
            return Remark.of(step.line, verdict)
        written = step.link.row.sides[step.link.second].text
        if (nearly := rounded(self._as_arithmetic(step.line), written)) is not None:
            return Remark.of(step.line, nearly)
        if remark := self._from_above(step) or self._as_given(step):
            return remark
        if self._may_be_a_second_equation(step):
            self._set_up(step.link)
            reason = "it does not follow from the line above, so it is taken as a second equation"
            return Remark.of(step.line, Verdict("undecided", reason=reason))
        excuse = self._excuse(step)
        if from_previous is not None:
            self._go_on_from(step.link)
            if from_previous.status == "refuted" and not from_previous.weaker:
                note = "The equation above it is true there."
                verdict = replace(from_previous, notes=(*from_previous.notes, note))
        elif step.is_equation:
            self._set_up(step.link)
        if verdict.status == "refuted" and excuse:
            verdict = Verdict("undecided", reason=excuse)
        return Remark.of(step.line, verdict)

    def _as_arithmetic(self, line: Statement) -> Statement:
        """A line that repeats the left side of the one above compares their right sides."""
        above = self._above
        if above is not None and above.left == line.left:
            return Statement.of(above.right, line.right)
        return line

    def _by_itself(self, step: ReadLink) -> Verdict:
        if step.after_derivative and not (step.is_equation or step.line.right == 0):
            # A derivative is 0 at the fitted line, where a wrong sign would not show.
            return self.text.for_any_line(step.link)
        verdict = self.text.as_written(step.link)
        if verdict or not (step.left or step.right or step.line.has(N.e, N.eps, N.j)):
            return verdict
        other = self.text.in_other_names(step.link)
        hides_a_slip = BOTH_ZERO in other.notes and step.left == step.right
        if not other or (hides_a_slip and not self.is_fitted):
            return verdict
        self.is_fitted |= not step.is_equation or step.line.left.is_Symbol
        return other

    def _from_above(self, step: ReadLink) -> Remark | None:
        """The remark on a step that needs the equations above it."""
        could_hide_a_slip = step.after_derivative or (step.left and step.left == step.right)
        if not self.standing or (could_hide_a_slip and not step.is_equation):
            return None
        verdict = self.text.implied(self.standing, step.link, step.line.has(*N.MOMENTS))
        if not verdict:
            return None
        if not step.is_equation:
            return Remark.of(step.line, verdict, "This uses the equations above it.")
        self.previous, self.opening = step.link, None
        return Remark.of(step.line, verdict, "This follows one way from the equations above it.")

    def _as_given(self, step: ReadLink) -> Remark | None:
        """The remark on a link that is no claim, but a definition, an assumption or a condition."""
        line = step.line
        if line.left in SPREADS and line.right.has(N.xbar, N.ybar) and not line.has(N.w):
            # Books differ only in whether they divide these by n, by n − 1 or by nothing.
            return self._defined(step.link, line) if self.text.but_for_divisor(step.link) else None
        if line.is_equation and (self._redefines(step) or self._is_its_own_variance(step)):
            return self._defined(step.link, line)
        is_fact = line.has(*N.MOMENTS) or not line.is_equation
        if step.is_assumption or (step.is_said_to_be_given and is_fact):
            self.text.facts.append(step.link)
            self.undefined -= step.left
        elif step.is_said_to_be_given or self._is_a_value(step) or self._is_a_condition(step):
            if line.left.is_Symbol and step.left and not step.right and not self.previous:
                return self._defined(step.link, line)  # an estimator of the text's own
            self.opening, self.premise = None, step.link
            self._set_up(step.link)
        elif not step.is_a_case:
            return None
        return Remark(line, notes=("This is taken as given.",))

    def _unexplained(self, step: ReadLink) -> list[Any]:
        """The names in a step that mean more to the writer than the text has said.

        A name shows that by standing on one side only of a step that is otherwise false.
        """
        above = [self.text.shown(link) for link in (*self.standing, *self.text.facts)]
        known = Statement.together(line for line in above if isinstance(line, Statement))
        left, right = (self._unknowns(self.text.written_out(side)) for side in step.line.sides)
        for name in left ^ right:
            is_own = name not in N.LATEX and str(name) not in "SQ"
            is_free = isinstance(name, IndexedBase) and not known.has(name)
            if (is_own or is_free) and not pair_of(name, self.text.words):
                self.undefined.add(name)
        loss = step.line.left.expr if step.line.left.is_Derivative else None
        if loss in left and len(right) == 1:  # it may be that of a line with one coefficient
            self.undefined.add(loss)
        return sorted(self.undefined & (left | right), key=str)

    def _redefines(self, step: ReadLink) -> bool:
        """Whether a text gives one of the course's names a meaning of its own."""
        name = name_in(step.line.left)
        if name not in N.DEFINITIONS or name in ESTIMATES or step.line.right.is_number:
            return False
        is_of_a_line = name in (N.SSE, N.e, N.yhat) and bool(step.right)
        is_of_another_model = is_of_a_line and not self._is_least_squares(step)
        return step.is_said_to_be_given or name in (N.k, N.h) or is_of_another_model

    def _is_its_own_variance(self, step: ReadLink) -> bool:
        """Whether a line gives σ̂² another divisor than it has had so far."""
        if step.line.left != N.sigmahat**2 or self.text.as_written(step.link):
            return False
        return self.text.estimates_the_variance(step.link)

    def _is_a_value(self, step: ReadLink) -> bool:
        """Whether a line reports a figure from some data, as "Σx = 36" and "r = … = 0.87" do."""
        left = step.line.left
        above = self._above
        if above is not None and above.has(left) and not above.has(*SUMMARIES):
            return False  # it solves the equation above, as b₀ = 4/3 does 6b₀ = 8
        opens_row = step.link.first == 0
        if not (puts_in_figures(step.line, step.left) or reports_a_figure(step.line, opens_row)):
            return False
        return step.line.has(*N.MOMENTS) or not self.text.is_constant(step.link)

    def _is_a_condition(self, step: ReadLink) -> bool:
        rewrites_a_line = self._above is not None and self._above.left == step.line.left
        if step.is_a_line and not (rewrites_a_line and step.right and step.line.has(N.x)):
            return True
        if not step.is_equation:
            return False
        has_zero = S.Zero in step.line.sides
        names_a_statistic = set(trees.leaves(step.line.left)) == {N.t} and not self.previous
        if names_a_statistic or (step.after_derivative and has_zero):
            return True
        if self.previous:  # a second equation of a system that is not plain least squares
            is_open = len(self.standing) < len(step.left | step.right) and self.opening is None
            if not is_open or self.is_fitted or self.premise is None:
                return False
            return step.link.row.lead == "and" or bool(self.text.times_x(self.premise, step.link))
        states_a_result = step.line.left.is_Symbol or step.line.has(*ESTIMATES)
        has_own_weights = step.line.left in ESTIMATES and isinstance(step.line.right, Sum)
        if has_own_weights or (states_a_result and self._is_least_squares(step)):
            return False
        return has_zero or not self.text.but_for_unknowns(step.link)

    def _may_be_a_second_equation(self, step: ReadLink) -> bool:
        """Whether a line may be the other normal equation, with the figures of some data in it."""
        names = set(trees.leaves(Tuple(*step.line.sides)))
        is_in_figures = len(names) == 2 and names == step.left | step.right
        is_derived = step.link.row.lead == "so" or step.line.left.is_Symbol
        if not step.is_equation or not is_in_figures or is_derived:
            return False
        if len(self.standing) != 1 or self._above is None:
            return False
        return are_independent(self._above, step.line, names)

    def _is_least_squares(self, step: ReadLink) -> bool:
        """Whether a line is about the plain line with an intercept, and no other model."""
        unknowns = step.left | step.right
        is_centred = step.line.has(N.xbar, N.Sxx, N.Sxy, N.sx)
        are_coefficients = all(pair_of(name, self.text.words) for name in unknowns)
        return are_coefficients and (len(unknowns) == 2 or is_centred)

    def _excuse(self, step: ReadLink) -> str:
        """Why a step that is false as it stands may be right all the same."""
        if step.link.row.relations[step.link.second] == "≈":
            return "its sides are not exactly equal"
        if self.has_unread_premise:
            return "it may need what is given above, which could not be read"
        own = self.text.defined_names()
        if own & {N.beta0hat, N.beta1hat} and step.line.has(*({N.e, N.yhat, N.SSE} - own)):
            return "the text has an estimator of its own, and does not define its line"
        if self.text.needs_a_clash(step.link):
            return (
                "it is true only if a name has a meaning that the rest of the text speaks against"
            )
        if names := self._unexplained(step):
            return f"it depends on what `{names[0]}` means. Define it on a line above"
        return ""

    def _defined(self, link: Link, line: Statement) -> Remark:
        self.text.define(link)
        return Remark(line, notes=("This is taken as a definition.",))

    def _set_up(self, link: Link) -> None:
        self.standing = [*self.standing, link][-MAX_STANDING:]
        self.previous = link

    def _go_on_from(self, link: Link) -> None:
        """Put a new form of the last equation in its place. That was the start of a chain, then."""
        if self.opening is not None:
            opening = self.remarks[self.opening]
            self.remarks[self.opening] = Remark(opening.line, continues=opening.continues)
        self.standing = [link if each == self.previous else each for each in self.standing]
        self.previous, self.opening = link, None

    def _unknowns(self, side: Expr) -> set[Any]:
        known = DATA | (N.DEFINITIONS.keys() - ESTIMATES) | self.text.defined_names()
        names = {name_in(leaf) for leaf in trees.leaves(side) if not leaf.is_integer}
        return names - known

    def _defines(self, link: Link, line: Statement) -> bool:
        """Whether a link gives a new name its meaning, and does not solve an equation for it."""
        if any(each.row.sides[:2] == link.row.sides[:2] for each in self.text.definitions):
            return True
        above = self._above
        is_solution = above is not None and line.left.is_Symbol and above.has(line.left)
        return self._brings_a_name(line) and (link.row.lead == "given" or not is_solution)

    def _brings_a_name(self, line: Statement) -> bool:
        name = name_in(line.left)
        is_entry = isinstance(line.left, Indexed) and line.left.indices == (N.i,)
        if not line.is_equation or not (is_entry or isinstance(line.left, Symbol)):
            return False
        taken = DATA | N.DEFINITIONS.keys() | {N.sigma} | self.text.defined_names()
        return not (name in taken or line.right.has(name) or pair_of(name, self.text.words))
