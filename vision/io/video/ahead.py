"""Reading in batches, perhaps on one core while another works on what was read."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def ahead(items: Generator[Item, None, None], batch: int, beside: bool) -> Generator[Item, None, None]:
    """The same items and the same error, made at most two batches early: with `beside`, in another thread.

    Even in one thread, batches keep the reader and its caller from emptying each other's caches.
    """

    def take() -> tuple[list[Item], Exception | None]:
        taken: list[Item] = []
        try:
            taken.extend(islice(items, batch))
        except Exception as error:
            return taken, error
        return taken, None

    with closing(items), ThreadPoolExecutor(1) as pool:
        coming = take
        while True:
            taken, error = coming()
            if beside:
                coming = pool.submit(take).result
            yield from taken
            if error:
                raise error
            if len(taken) < batch:
                return
