import pytest

from tools.driver import Driver
from tools.headless import Workflow

from .flows import write_files


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    Driver.close_all()


@pytest.fixture
def workflow():
    flow = Workflow()
    yield flow
    flow.close()


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_files(folder)
    return folder
