import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pa_engine.runtime.cache import Cache

MB = 2**20


def test_it_stays_within_its_bytes_and_drops_the_oldest():
    cache = Cache(25_000)
    for key in "abac":
        cache.get(key, lambda: np.zeros(10_000, np.uint8))
    assert len(cache.get("huge", lambda: np.zeros(10**6, np.uint8))) == 10**6
    assert [key in cache for key in ("a", "b", "c", "huge")] == [True, False, True, False]
    assert 20_000 <= cache.bytes <= 25_000


def test_large_results_make_way_first_unless_small_ones_take_much_of_the_room():
    cache = Cache(20 * MB)

    def kept_after(**megabytes):
        for key, size in megabytes.items():
            cache.get(key, lambda size=size: np.zeros(size * MB, np.uint8))
        return "".join(key for key in "abcdeWXYZ" if key in cache)

    assert kept_after(a=1, X=7, Y=7, Z=7) == "aYZ"
    assert kept_after(b=3, c=3, d=3, e=3) == "bcdeZ"
    assert kept_after(Z=7, W=5) == "deWZ"


def test_many_askers_share_one_computation():
    cache, calls = Cache(), []

    def compute():
        calls.append(time.sleep(0.05))
        return object()

    with ThreadPoolExecutor(8) as executor:
        results = list(executor.map(lambda _: cache.get("key", compute), range(8)))
    assert (len(calls), len(set(results))) == (1, 1)


def test_a_failure_is_not_kept():
    cache = Cache()
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 2) == 2
