"""Every practice question, and the lesson that asks it."""

import itertools
import re
import subprocess
import sys

import nbformat
import pytest

import olslab
from olslab.content import lesson_file
from olslab.exercises import Algebra, Choice, Function, Steps, Written, bank
from olslab.symbolic.syntax import statement

BANK = [question for number in bank.LESSONS for question in bank.lesson(number)]
CHECKED = [question for question in BANK if not isinstance(question, Written)]
SHORT_CUTS = "(sum(x y) - n xbar ybar) / (sum(x^2) - n xbar^2)"
each_question = pytest.mark.parametrize("question", CHECKED, ids=lambda question: question.id)
each_lesson = pytest.mark.parametrize("number", bank.LESSONS, ids="lesson{:02}".format)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """A function is judged on fresh data. Here each draw takes the next seed, counting from 0."""
    seeds, cases = itertools.count(), Function.cases
    monkeypatch.setattr(Function, "cases", lambda self, seed=None: cases(self, next(seeds)))


def test_ids_are_distinct_names():
    names = [question.id for question in BANK]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) for name in names)


def test_the_banks_load_without_pandas_or_scipy_and_one_at_a_time():
    script = """
import sys
sys.modules.update(pandas=None, scipy=None, matplotlib=None)
from olslab.exercises import bank
print(bank.find("two-gentoos").judge(2.05).status, bank.lesson.cache_info().currsize)
print(sum(len(bank.lesson(number)) for number in bank.LESSONS))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["correct", "1", str(len(BANK))], done.stderr


@each_question
def test_right_answers_pass(question):
    assert len(question.also) >= 2 or isinstance(question, Choice)
    for answer in [question.answer, *question.also]:
        judgement = question.judge(answer)
        assert judgement.status == "correct", (answer, judgement)


@each_question
def test_empty_answers_do_not(question):
    assert {question.judge(blank).status for blank in (..., None, "", " ... ")} == {"blank"}
    assert question.judge("0 = 0").status != "correct"
    if isinstance(question, Algebra):
        assert question.judge(question.start).status == "wrong-form"
    if isinstance(question, Steps):
        assert question.judge([question.answer[-1]] * 3).status == "wrong-form"


@each_question
def test_each_slip_gets_its_own_message(question):
    assert len({slip.message for slip in question.slips}) == len(question.slips)
    for slip in question.slips:
        judgement = question.judge(slip.answer)
        assert (judgement.status, judgement.slip) == ("wrong", slip.name), judgement
        assert slip.message in judgement.text()
    if isinstance(question, Choice):
        for letter, (_, reason) in question.lettered.items():
            assert reason in question.judge(letter).message
            assert (question.judge(letter).status == "correct") == (letter == question.answer)


@pytest.mark.parametrize(
    "question", [q for q in BANK if isinstance(q, Function)], ids=lambda q: q.id
)
def test_no_draw_of_data_changes_a_verdict(question):
    for _ in range(25):
        assert {question.judge(answer).status for answer in question.also} == {"correct"}
        assert [question.judge(s.answer).slip for s in question.slips] == [
            s.name for s in question.slips
        ]


@each_question
def test_there_is_help(question):
    assert question.hints
    page = olslab.solution(question.id)
    if isinstance(question, Algebra):
        assert "Each step is proved" in page.markdown()
        assert not question.unfinished(statement(question.working[-1][0]))
    elif not isinstance(question, Choice | Function):
        assert question.solution
        assert question.solution in page.text()


@each_lesson
def test_the_lesson_asks_its_questions(number):
    cells, questions = nbformat.read(lesson_file(number), as_version=4).cells, bank.lesson(number)
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    checked = [question.id for question in questions if question in CHECKED]
    assert re.findall(r'^(?:olslab\.check\(\s*"|%%answer )([\w-]+)', code, re.MULTILINE) == checked
    assert 4 <= len(checked) <= 11
    assert len(questions) == len(checked) + 1
    for question in questions:
        assert " ".join(question.markdown().split()) in prose, question.markdown()
    assert f"workspace.begin({number})" in code
    assert code.endswith(f"olslab.progress({number})")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("second-normal-equation", ["dSSE/db1 = 0", "sum(x y) = b0 sum(x) + b1 sum(x^2)"]),
        ("solve-for-slope", ["b1 - Sxy/Sxx = 0", "b1 = Sxy/Sxx"]),
        (
            "solve-for-slope",
            [f"b1 - {SHORT_CUTS} = 0", f"b1 = {SHORT_CUTS}"],
        ),
        ("open-the-square", ["sum((b1 (x - xbar) - (y - ybar))^2)", "Syy - 2 b1 Sxy + b1^2 Sxx"]),
    ],
)
def test_a_line_of_padding_is_no_checkpoint(name, lines):
    assert "a step is missing" in bank.find(name).judge(lines).message


@pytest.mark.parametrize(
    ("fact", "last", "status"),
    [
        ("but Σ(x - x̄) = 0", "b1 = Sxy/Sxx", "correct"),
        ("Sxx = Σx² - n x̄²", "b1 = Sxy/Sxx", "correct"),
        ("Sxx = Σx² - x̄²", "b1 = Sxy/Sxx", "wrong"),
        ("but Σ(x - x̄) = 0", "b1 = Sxx/Sxy", "wrong"),
    ],
)
def test_only_a_true_fact_may_interrupt_a_chain_of_equations(fact, last, status):
    lines = ["b1 Σx² - n b1 x̄² = Σxy - n x̄ ȳ", "b1 Sxx = Sxy", fact, last]
    assert olslab.check("solve-for-slope", lines).status == status


@pytest.mark.parametrize(
    ("derivative", "status"),
    [
        ("-2 sum(y_i - b0)", "correct"),
        ("2 n b0 - 2 sum(y_i)", "correct"),
        ("sum(y_i)", "wrong-form"),
    ],
)
def test_a_derivative_may_stand_alone_above_its_equation(derivative, status):
    lines = [derivative, "-2 sum(y_i - b0) = 0", "b0 = ybar"]
    assert bank.find("flat-line").judge(lines).status == status


@pytest.mark.parametrize(
    ("name", "advice"),
    [("complete-the-square", "appears only once"), ("variance-of-the-coefficients", "Cancel")],
)
def test_a_name_that_is_written_too_often_leaves_the_work_unfinished(name, advice):
    question = bank.find(name)
    judgement = question.judge(question.answer[:-1])
    assert judgement.status == "wrong-form"
    assert advice in judgement.message


@pytest.mark.parametrize("words", ["does not follow", "doesn't follow"])
def test_a_false_line_may_be_named_in_the_words_of_the_prompt(words):
    question = bank.find("first-equation-error")
    line = question.answer
    assert question.judge(f"line {line} {words} from line {line - 1}").status == "correct"
    assert question.judge(f"line {line - 1} {words} from line {line - 2}").status == "wrong"


def test_a_letter_may_stand_in_single_quotes():
    question = bank.find("rule-or-slip")
    assert question.judge(f"'{question.answer}'").status == "correct"
    assert question.judge("I'd guess").status == "unreadable"
