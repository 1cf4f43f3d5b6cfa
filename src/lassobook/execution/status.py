"""A line on the terminal that says what a long command is doing, and for how long."""

import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

from tqdm import tqdm

TICK = 0.5  # seconds


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets the line's text. What is printed follows on stderr."""
    finished = threading.Event()
    line = tqdm(bar_format="{desc} [{elapsed}]", delay=TICK, leave=False)
    with line, redirect_stdout(io.StringIO()) as printed:

        def tick() -> None:
            while not finished.wait(TICK):
                line.update(0)

        clock = threading.Thread(target=tick)
        clock.start()
        try:
            yield lambda text: line.set_description_str(text, refresh=False)
        finally:
            finished.set()
            clock.join()
    sys.stderr.write(printed.getvalue())
