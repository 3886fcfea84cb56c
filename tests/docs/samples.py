"""Finds the manual's code samples. As a script, writes the C++ ones to one source file.

A page's C++ samples follow each other in one function that returns a Status, so each sees the
variables of those before it, and the names in context.hpp. A sample that defines a function goes
outside it.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
FUNCTION = re.compile(r"^(?!for|if|while|switch)\w[\w:<>&* ]+ \w+\([^;=]*\) \{$", re.MULTILINE)


def samples(page, language):
    """Yields the first line's number and the code of each."""
    text = page.read_text(encoding="utf-8")
    for found in re.finditer(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield text.count("\n", 0, found.start(1)) + 1, found[1]


def cpp_source():
    includes, pages = ['#include "context.hpp"'], []
    for page in PAGES:
        outside, inside = [], []
        for line, code in samples(page, "cpp"):
            includes += INCLUDE.findall(code)
            placed = f'#line {line} "{page.as_posix()}"\n{INCLUDE.sub("", code)}'
            (outside if FUNCTION.search(code) else inside).append(placed)
        name = re.sub(r"\W", "_", page.stem.lower())
        pages += [f"namespace manual::{name}_page {{", *outside, "Status samples() {"]
        pages += [*(f"{{\n{code}" for code in inside), "}" * len(inside), "return {}; } }"]
    return "\n".join([*includes, *pages, ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_source(), encoding="utf-8")
