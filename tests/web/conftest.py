import pytest

from benchmarks.chromium import build_site, chromium, served
from browsing import tab


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    done = build_site(folder := tmp_path_factory.mktemp("host") / "a-sub-folder")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def address():
    with served() as address:
        yield address


@pytest.fixture
def page(request, browser, address):
    with tab(browser, address, getattr(request, "param", "phone")) as page:
        yield page
