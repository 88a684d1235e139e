"""Compile and pack what the judge imports. The build runs this in Pyodide, under Node.

Compiling SymPy would take a reader's browser longer than all the rest of its start. So each module
that a rehearsal imports is shipped as bytecode, and the others wait in rare.zip, as source.
"""

import gc
import marshal
import sys
import zipfile
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

STAGE, OUT = Path("/stage"), Path("/out")
STDLIB, LIBRARIES, COURSE = STAGE / "stdlib", STAGE / "libraries", Path("/course")
WORKER_IMPORTS = ["encodings.cp437", "pyodide._package_loader", "shutil"]  # to unpack a zip file
UNCHECKED = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # never compared with its source


def _compile(_: Any, source: bytes, path: str, *__: Any, **___: Any) -> Any:
    """Docstrings are half of SymPy's size, so the libraries are compiled without them."""
    level = 2 if Path(path).is_relative_to(LIBRARIES) else 0
    return compile(source, path, "exec", dont_inherit=True, optimize=level)


def _bytecode(path: Path) -> bytes:
    return UNCHECKED + marshal.dumps(SourceFileLoader(path.stem, str(path)).get_code(path.stem))


def _refuse_numpy() -> None:
    raise ImportError("Algebra must be judged without NumPy. Does a bank use it while loading?")


def rehearse() -> None:
    """Load each bank, and use each of the page's requests that needs no NumPy."""
    for name in WORKER_IMPORTS:
        import_module(name)
    from browser import packages

    packages.defer("numpy", _refuse_numpy)
    from browser import judge, small_scipy  # noqa: F401

    from olslab.exercises import Algebra, bank

    for number in bank.LESSONS:
        for question in bank.lesson(number):
            if isinstance(question, Algebra):
                judge.check(question.id, "x_i")
    judge.explain("sum(x_i - xbar)", "0", "")
    judge.proofread("r^2 <= 1\nE(eps_i) = 1\n(X^T X)^-1 X^T X b = b\nsqrt(Sxx) = ln(n)", "")


def _module(file: Path) -> str:
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


def _archive(name: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(OUT / name, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)


def pack() -> None:
    with _archive("python.zip") as python, _archive("rare.zip") as rare:
        for root in (STDLIB, LIBRARIES):
            for path in sorted(root.rglob("*.py")):
                name = path.relative_to(root)
                if _module(name) in sys.modules:
                    python.writestr(f"{name}c", _bytecode(path))
                else:
                    rare.write(path, name)
        rare_modules = [_module(Path(name)) for name in rare.namelist()]
    with _archive("course.zip") as course:
        course.writestr("browser/rare.txt", "\n".join(rare_modules))
        for path in sorted(COURSE.rglob("*.*")):
            name = path.relative_to(COURSE)
            if "__pycache__" in name.parts:
                continue
            # A bank's source is searched for names, and a function's solution is quoted from it.
            if path.suffix != ".py" or name.parts[0] == "notebooks":
                course.write(path, name)
            else:
                course.writestr(f"{name}c", _bytecode(path))


if __name__ == "__main__":
    SourceFileLoader.source_to_code = _compile  # type: ignore[method-assign,assignment]
    gc.disable()  # importing makes many objects, and no garbage
    sys.dont_write_bytecode = False
    sys.path += [str(LIBRARIES), str(COURSE)]
    rehearse()
    pack()
