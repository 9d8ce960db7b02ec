"""Other lists than deep beams, larger corpora, and shards. All from file to features."""

import random
import shutil

import pytest
from distributed import Client, LocalCluster

import wce
from benches.yardstick import aligner
from tests.reference.posteriors import read_lists
from tests.support import lines_of


@pytest.fixture
def saved(tmp_path):
    def save(lists, name="lists"):
        with (tmp_path / name).open("w", encoding="utf-8") as file:
            for id, scored in enumerate(lists):
                file.writelines(f"{id} ||| {' '.join(it)} ||| f= 0 ||| {s}\n" for it, s in scored)
        return tmp_path / name

    return save


def one_thread(path):
    return lambda: sum(len(batch.values) for batch in wce.iter_features(path, threads=1))


def en_sw(deep, corpora):
    return list(read_lists(lines_of(corpora / "en-sw/nbest.gz")).values())


def over_64_words(deep, corpora):
    """Each hypothesis joins those of the same rank in several lists."""
    lists, joined = [], None
    for scored in (it[:200] for it in deep if len(it) >= 200):
        pairs = zip(joined or [([], 0)] * 200, scored, strict=True)
        joined = [(a + b, x + y) for (a, x), (b, y) in pairs]
        if len(joined[0][0]) > 64:
            lists.append(joined)
            joined = None
    return lists


def unlike_samples(deep, corpora):
    """Each word of each draw is dropped or replaced with a chance of 40%."""
    rng = random.Random(0)
    vocabulary = [word for scored in deep for word in scored[0][0]]

    def draw(words):
        kept = [word for word in words if rng.random() > 0.1]
        return [word if rng.random() > 1 / 3 else rng.choice(vocabulary) for word in kept]

    return [[(draw(scored[0][0]), -rank / 10) for rank in range(100)] for scored in deep]


@pytest.mark.parametrize("shape", [en_sw, over_64_words, unlike_samples])
def test_shape(race, shape, deep_lists, corpora, saved):
    lists = shape(deep_lists, corpora)
    race(one_thread(saved(lists)), aligner(lists))


def test_ten_times_the_sentences(race, deep_lists, saved):
    lists = [scored[:100] for scored in deep_lists]
    race(one_thread(saved(lists * 10, "more")), one_thread(saved(lists)))


def test_ten_times_the_depth(race, deep_lists, saved):
    lists = [scored for scored in deep_lists if len(scored) >= 500]
    shallow = [scored[::10] for scored in lists]
    race(one_thread(saved(lists, "more")), one_thread(saved(shallow)))


@pytest.mark.parametrize("where", ["two threads", "two workers"])
def test_shards(race, corpora, tmp_path, where):
    """Eight copies of the deep .gz file to .npz, against one thread."""
    lists = corpora / "zh-en/nbest.deep.gz"
    shards = [wce.shards.Shard(lists, output=tmp_path / f"out/{it}.npz") for it in range(8)]

    def run(**settings):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        wce.shards.featurize(shards, **settings)

    if where == "two threads":
        race(lambda: run(threads=2), lambda: run(threads=1), 7)
        return
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        race(lambda: run(client=client), lambda: run(threads=1), 7)
