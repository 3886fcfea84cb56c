import pytest
from samples import PAGES, samples


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(samples(page, "python"))], ids=lambda page: page.name
)
def test_python_samples_run_and_their_assertions_hold(page):
    names = {}
    for line, code in samples(page, "python"):
        exec(compile("\n" * (line - 1) + code, page, "exec"), names)
    assert "upsweep" in names
