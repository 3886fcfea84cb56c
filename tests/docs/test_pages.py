import numpy as np
import pytest
from samples import PAGES, samples

import upsweep


def pages(keep):
    return pytest.mark.parametrize("page", [*filter(keep, PAGES)], ids=lambda page: page.name)


@pages(lambda page: any(samples(page, "python")))
def test_python_samples_run_and_their_assertions_hold(page):
    names = {"np": np, "upsweep": upsweep} if page.parent.name == "primitives" else {}
    for line, code in samples(page, "python"):
        exec(compile("\n" * (line - 1) + code, page, "exec"), names)


@pages(lambda page: page.parent.name == "primitives")
def test_a_primitive_is_shown_in_every_language_that_has_it(page):
    languages = ["cpp", "js"] if page.stem == "indirect" else ["cpp", "js", "python"]
    assert [language for language in languages if not any(samples(page, language))] == []
