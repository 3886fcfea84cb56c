"""Spreads the wide matrix's cells over processes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cells import Cell
from grid import CASES
from inputs import Inputs
from timers import Timer, race

# The cells that are prepared at once have so many elements at most, to fit the GPU's memory.
MOST_ELEMENTS = 1 << 30
LARGEST_KEPT = 1 << 25


class Crew:
    """Processes for each interface. They compile and validate at once, and are timed in turn."""

    def __init__(
        self, timers: Mapping[str, Sequence[Timer]], inputs: Inputs, keeps_cases: bool
    ) -> None:
        self.timers, self.inputs = timers, inputs
        self.keeps_cases = keeps_cases  # Each case stays with the process that has its kernels.
        self.greetings = {name: timer.receive() for name in timers for timer in timers[name]}

    def measure(self, cells: Sequence[Cell], times: dict[Cell, float], errors: list[str]) -> None:
        """Times cells of one size. A cell that has a time keeps the better one."""
        self.inputs.write(cells)
        for wave in self._waves(cells):
            results = race([(timer, self.inputs.request(cell)) for timer, cell in wave], 1)
            for (_, cell), result in zip(wave, results, strict=True):
                if isinstance(result, str):
                    errors.append(f"{' '.join(map(str, cell))}: {result}")
                else:
                    times[cell] = min(result, times.get(cell, result))
            # A process keeps its buffers until its next request, even one that it refuses.
            if wave[0][1].size > LARGEST_KEPT:
                race([(timer, "copy 1") for timer, _ in wave], 0)

    def _waves(self, cells: Iterable[Cell]) -> Iterator[list[tuple[Timer, Cell]]]:
        queues: dict[Timer, list[Cell]] = {}
        for turn, cell in enumerate(sorted(cells)):
            timers = self.timers[cell.interface]
            place = CASES.index(cell.case) if self.keeps_cases else turn
            queues.setdefault(timers[place % len(timers)], []).append(cell)
        while busy := [(timer, queue) for timer, queue in queues.items() if queue]:
            busy.sort(key=lambda pair: -len(pair[1]))
            room = max(MOST_ELEMENTS // busy[0][1][0].size, 1)
            yield [(timer, queue.pop(0)) for timer, queue in busy[:room]]
