import pytest

import gmproofs as gm

distributed = pytest.importorskip("distributed")

THEOREMS = """
theorem local_markov
  for G in dags(1..4), i in G
  dag G
  show i _||_ nd(i) | pa(i)
  show i _||_ nd(i)

theorem integral
  show int[u = 0..oo] exp(-u) = 1
"""


def without_times(report):
    return [{**claim, "seconds": None} for claim in report.as_json()["claims"]]


def test_a_sweep_on_a_dask_cluster_gives_the_serial_report():
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        report = gm.check(THEOREMS, executor=client.get_executor(), jobs=3)
    assert [verdict.status for verdict in report.verdicts] == ["proved", "refuted", "proved"]
    assert without_times(report) == without_times(gm.check(THEOREMS))
