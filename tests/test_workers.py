"""Executors, processes and a real Dask cluster on loopback give the threads' numbers."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import pytest
from distributed import Client, LocalCluster

import pa_engine as pa
from pa_engine.runtime.workers import WORKERS, run_all
from tests.networks import FIVE


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module")
def network():
    return pa.simulate(FIVE, 20_000, seed=0)


def test_a_caller_that_stops_leaves_little_behind():
    started = []

    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_all(started.append, range(1000), progress=stop)
    time.sleep(0.1)
    assert 1 <= len(started) <= WORKERS + 1


def test_processes(network):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert pa.envelope(network, executor=executor)["in"].bins.equals(pa.envelope(network)["in"].bins)


def test_a_cluster_runs_envelopes_bootstraps_and_the_ladder(client, network):
    assert pa.analyze(network, executor=client).to_dict() == pa.analyze(network).to_dict()
    assert pa.compare_models(network, runs=3, executor=client).to_dict() == pa.compare_models(network, runs=3).to_dict()


def test_the_command_line_reaches_a_cluster(client):
    command = [sys.executable, "-m", "pa_engine", "fit", "example:textbook", "--json", "--runs=39"]
    before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
    printed = subprocess.run([*command, "--dask", client.scheduler.address], capture_output=True, check=True).stdout
    assert json.loads(printed) == pa.analyze(pa.example("textbook"), runs=39).to_dict()
    assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before


def test_the_work_is_sent_once_however_many_items_there_are(client):
    def times_sent(items):
        sent = []

        class Work:
            def __reduce__(self):
                sent.append(1)
                return eval, ("abs",)

            __call__ = staticmethod(abs)

        assert run_all(Work(), range(-items, 0), client) == list(range(items, 0, -1))
        return len(sent)

    assert times_sent(30) == times_sent(1)


def test_a_worker_may_be_lost_midway(client):
    network, victims = pa.simulate(FIVE, 300_000, seed=0), list(client.run(os.getpid).values())[:1]

    def kill_one(done, _):
        if done == 3:
            os.kill(victims.pop(), signal.SIGKILL)

    survived = pa.envelope(network, executor=client, period=(period := pa.Period(1000, 300_000)), progress=kill_one)
    assert victims == []
    assert survived["out"].bins.equals(pa.envelope(network, period=period)["out"].bins)
