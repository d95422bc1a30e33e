from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal

import posmi_core as posmi
from posmi_core.analysis.bias.measurement import Measurement
from posmi_core.analysis.bias.settings import BiasSettings
from posmi_core.jobs.bias import plan_sweep
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from posmi_core.support import disk
from tests.helpers import ENDLESS, until


@pytest.mark.slow
def test_a_stopped_sweep_keeps_its_points_and_ends_like_an_unbroken_one(run, monkeypatch):
    sweep, measure, measured = plan_sweep(run, BiasSettings(), "2,10,80"), Measurement.at, []

    def spy(self, size):
        measured.append(size)
        if size == 2 and measured.count(2) == 1:
            until(lambda: len(sweep.table()) == 8)
            sweep.stop()
        return measure(self, size)

    monkeypatch.setattr(Measurement, "at", spy)
    sweep.start().wait()
    assert sweep.job.state == "stopped" and not sweep.complete
    assert set(sweep.table()["batch_size"]) == {10, 80}
    continued = posmi.gradient_bias(run, [2, 10, 80])
    assert sorted(measured) == [2, 2, 10, 80]
    disk.remove_folder(run.layout.derived(run.id))
    assert_frame_equal(posmi.gradient_bias(run, [2, 10, 80]), continued)


@pytest.mark.slow
def test_each_setting_measures_something_else(run):
    changes = [{}, {"weights": "initial"}, {"weights": "early"}, {"parameters": "q"}, {"seed": 1}]
    changes += [{"batching": "sentence"}, {"partitions": 3}, {"moving_average": 0.9}]
    biases = [posmi.gradient_bias(run, [10], **change)["bias"][0] for change in changes]
    assert len(set(biases)) == len(changes)
    assert biases[-1] < biases[0] / 3


@pytest.mark.slow
def test_the_bias_falls_with_the_batch_size_faster_than_the_noise(run):
    table = posmi.gradient_bias(run, [4, 64]).query("objective == 'variational'")
    small, large = table.to_dict("records")
    assert 2 < small["noise"] / large["noise"] < 8 < small["bias"] / large["bias"]


@pytest.mark.slow
def test_a_run_in_training_offers_its_early_weights_only(workspace, corpus):
    run, _ = start_run(workspace, plan_run(corpus, "variational", ENDLESS))
    until(run.model_path("early").exists)
    with pytest.raises(posmi.PosmiError, match="still training"):
        posmi.gradient_bias(run, [10])
    assert set(posmi.gradient_bias(run, [10], weights="early")["step"]) == {100}


def test_a_method_without_gradients_is_refused(run, monkeypatch):
    monkeypatch.setitem(posmi.METHODS, "variational", replace(run.method, has_gradients=False))
    with pytest.raises(posmi.PosmiError, match="no minibatch gradients"):
        posmi.gradient_bias(run)


@pytest.mark.parametrize("parameters", ["q", "p", "all"])
def test_the_smallest_corpus_and_network_can_be_measured(parameters):
    corpus = posmi.corpus_from_sentences([["a", "b", "a"]])
    run = posmi.train(corpus, "joint-brown", clusters=2, characters=False, iterations=2)
    table = posmi.gradient_bias(run, parameters=parameters)
    assert table["batch_size"].tolist() == [2, 2, 2, 3, 3, 3]
    assert table[["bias", "noise", "gradient_norm"]].notna().all(axis=None)
    assert posmi.plot_bias(table, scale="relative").data
