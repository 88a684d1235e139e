import shutil

import pytest

from olslab.grading.course import create
from olslab.grading.release import release


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course with ps1 released. Tests change only copies of it."""
    root = tmp_path_factory.mktemp("released")
    create(root)
    release(root, "ps1")
    return root


@pytest.fixture
def course(released, tmp_path):
    return shutil.copytree(released, tmp_path / "course")


@pytest.fixture(scope="module")
def shared_course(released, tmp_path_factory):
    return shutil.copytree(released, tmp_path_factory.mktemp("shared") / "course")
