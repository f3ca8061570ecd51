"""The engine in unkind processes: with a damaged or full cache of kernels, and after a fork."""

import os
import subprocess
import sys

import pytest

from pa_engine.runtime.kernels import kernel, summing_kernel

KERNEL = """
from pa_engine.runtime.kernels import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.fixture
def run_kernel(tmp_path):
    (script := tmp_path / "double.py").write_text(KERNEL)
    return lambda **options: python(script, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}, **options)


def test_an_empty_file_in_the_cache_is_compiled_afresh_and_mended(run_kernel, tmp_path):
    assert run_kernel() == ["42", "0"]
    for suffix in ("nbi", "nbc"):
        next(tmp_path.glob(f"cache/**/*.{suffix}")).write_bytes(b"")
        assert run_kernel() == ["42", "0"]
    assert run_kernel() == ["42", "1"]


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files.")
def test_a_kernel_runs_when_its_cache_cannot_be_written(run_kernel, tmp_path):
    import resource

    assert run_kernel(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))) == ["42", "0"]
    assert list(tmp_path.glob("cache/**/*.nb*")) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks.")
def test_a_fork_after_the_ladder_is_quiet():
    code = """
import multiprocessing, pa_engine as pa
network = pa.example("textbook")
models = pa.compare_models(network, runs=1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*(len(table) for table in pool.map(pa.fit_windows, [network] * 2)))
"""
    assert python("-W", "ignore::DeprecationWarning", "-c", code) == ["25", "25"]


def test_a_kernel_keeps_the_order_of_its_sums_when_a_summing_kernel_calls_it_first():
    @kernel
    def lost(small, large):
        return small + large - large

    @summing_kernel
    def caller(small, large):
        return lost(small, large)

    caller(1.0, 1e20)
    assert lost(1.0, 1e20) == 0
