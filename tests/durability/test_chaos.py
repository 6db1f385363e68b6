from collections import Counter

import pytest

from devtools.chaos import judge, run_chaos


def test_a_short_chaos_run_breaks_no_promise(tmp_path):
    report = run_chaos(tmp_path, runs=140, seed=1, rounds=1, lease=4)

    assert report.faults == []
    assert report.counts["runs that succeeded"] > 0


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_a_thousand_runs_in_chaos_break_no_promise(tmp_path):
    assert run_chaos(tmp_path, runs=1000, seed=2, rounds=3).faults == []


@pytest.mark.parametrize(
    ("status", "step", "calls", "words"),
    [
        ("running", "running", 1, "is stuck"),
        ("succeeded", "succeeded", 2, "repeated the unsafe effect"),
        ("failed", "cancelled", 1, "did not report"),
        ("succeeded", "succeeded", 0, "never made"),
    ],
)
def test_the_judge_notices_each_broken_promise(status, step, calls, words):
    run = {"status": status, "outputs": {"n": 1}, "error": None}

    assert words in " ".join(judge(1, run, [{"node": "charge", "status": step}], Counter({"/1/charge": calls})))
