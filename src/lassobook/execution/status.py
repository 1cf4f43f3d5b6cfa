"""A line on the terminal that says what a long command is doing, and for how long."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets the line's text. It shows after a second, and then ticks."""
    finished = threading.Event()
    with tqdm(bar_format="{desc} [{elapsed}]", delay=1, leave=False, disable=None) as line:

        def tick() -> None:
            while not finished.wait(1):
                line.update(0)

        clock = threading.Thread(target=tick)
        clock.start()
        try:
            yield lambda text: line.set_description_str(text, refresh=False)
        finally:
            finished.set()
            clock.join()
