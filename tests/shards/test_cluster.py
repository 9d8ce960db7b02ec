"""On a scheduler and two worker processes."""

import os
import signal
import socket
import sys
from dataclasses import replace

import pytest

import wce
from tests.support import RATED, output_of, refusal_of

COPIES = 20


@pytest.fixture
def kill_in(client, tmp_path):
    """Gives a function after which a worker is killed as it opens that file, so many times."""

    def arm(path, times=1):
        deaths = tmp_path / "deaths"

        def watch():
            def hook(event, arguments):
                if (
                    event == "open"
                    and str(arguments[0]) == str(path)
                    and deaths.stat().st_size < times
                ):
                    with deaths.open("a") as file:
                        file.write("x")
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.addaudithook(hook)

        deaths.touch()
        client.register_worker_callbacks(watch)
        return lambda: deaths.stat().st_size

    return arm


def assert_same_outputs(shards, write_here):
    here = [replace(it, output=it.lists.with_suffix(it.output.suffix)) for it in shards]
    write_here(here)
    assert all(
        a.output.read_bytes() == b.output.read_bytes() for a, b in zip(shards, here, strict=True)
    )


def test_features_survive_a_worker_that_is_killed_with_a_draft_open(client, cut, lexicon, kill_in):
    shards = cut(copies=COPIES)
    deaths, folder = kill_in(shards[2].source), shards[0].output.parent
    wce.shards.featurize(shards, lexicon=lexicon, client=client)
    assert deaths() == 1
    assert not list(folder.glob(".*.part"))
    assert_same_outputs(shards, lambda here: wce.shards.featurize(here, lexicon=lexicon, threads=1))


@pytest.mark.parametrize("train", [wce.shards.train, wce.shards.train_lexicon])
def test_training_survives_a_killed_worker(client, cut, train, kill_in, tmp_path):
    shards = cut(copies=COPIES)
    deaths = kill_in(shards[2].source)
    train(shards, client=client).save(tmp_path / "cluster")
    assert deaths() == 1
    train(shards, threads=1).save(tmp_path / "here")
    assert (tmp_path / "cluster").read_bytes() == (tmp_path / "here").read_bytes()


def test_the_command_reaches_a_scheduler_from_another_folder(client, cut, model, tmp_path):
    shards = cut(".jsonl")
    model.save(tmp_path / "model")
    command = ["score", *(it.lists.name for it in shards), "--source", "{name}.en"]
    command += [
        "--model",
        "model",
        "-o",
        "out/{name}.jsonl",
        "--scheduler",
        client.scheduler.address,
    ]
    output_of(*command, cwd=tmp_path)
    assert_same_outputs(shards, lambda here: wce.shards.score(here, model))
    shards[3].source.write_bytes(b"\xff\n")
    assert "p3.en, line 1: the text is not UTF-8" in refusal_of(*command, cwd=tmp_path)


def test_a_shard_that_kills_every_worker_is_named(client, cut, kill_in):
    shards = cut()
    kill_in(shards[2].source, times=99)
    with pytest.raises(wce.ClusterError, match="shard 1 ended each worker"):
        wce.shards.train_lexicon(shards[2:3], client=client)


def test_an_address_with_no_scheduler_is_named(cut):
    shard = cut()[0]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        quick = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
        message = refusal_of(
            "featurize", shard.lists, "-o", shard.output, "--scheduler", address, env=quick
        )
    assert f"no Dask scheduler answers at {address}" in message


def test_a_workers_warnings_reach_the_caller(client, write, tmp_path):
    failed = write("a.jsonl", '{"hypotheses": ["a"]}\n{"custom_id": "b", "error": {}}\n')
    with pytest.warns(wce.WceWarning, match="a.jsonl, line 2: the request failed"):
        wce.shards.score([wce.shards.Shard(failed, output=tmp_path / "out.jsonl")], client=client)


def test_ratings_train_on_shards_and_on_a_cluster(client, write):
    lines = RATED.read_text().splitlines(keepends=True)
    shards = [wce.shards.Shard(write(f"{at}.jsonl", "".join(lines[at : at + 8]))) for at in (0, 8)]
    whole = wce.train(RATED, ratings=True)
    for model in (wce.shards.train(shards, ratings=True, client=it) for it in (None, client)):
        assert model._digest() == whole._digest()
