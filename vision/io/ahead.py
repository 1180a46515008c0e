"""Reading on one core while another works on what was read."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def ahead(items: Generator[Item, None, None], batch: int) -> Generator[Item, None, None]:
    """The same items and the same error, made in another thread, at most two batches before they are used."""

    def take() -> tuple[list[Item], Exception | None]:
        taken: list[Item] = []
        try:
            taken.extend(islice(items, batch))
        except Exception as error:
            return taken, error
        return taken, None

    with closing(items), ThreadPoolExecutor(1) as pool:
        coming = pool.submit(take)
        while True:
            taken, error = coming.result()
            coming = pool.submit(take)
            yield from taken
            if error:
                raise error
            if len(taken) < batch:
                return
