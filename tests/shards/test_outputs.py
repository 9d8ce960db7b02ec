import os
from dataclasses import replace

import pytest

import wce
from tests.support import output_of, refusal_of, run


def outputs(shards):
    return [shard.output for shard in shards]


@pytest.mark.parametrize("threads", [1, 2, 9])
def test_each_output_is_that_of_the_shard_alone(cut, lexicon, tmp_path, threads):
    shards = cut()
    lexicon.save(tmp_path / "lex")
    assert wce.shards.featurize(shards, lexicon=lexicon, threads=threads) == outputs(shards)
    last = shards[-1]
    beside = ["--source", last.source, "--references", last.references]
    alone = output_of("featurize", last.lists, *beside, "--lexicon", tmp_path / "lex")
    assert last.output.read_text() == alone


def test_a_rerun_does_only_what_changed(cut, model):
    shards = cut(".jsonl")
    wce.shards.score(shards, model)
    assert wce.shards.score(shards, model, threads=1) == []

    source, before = shards[0].source, shards[0].source.stat()
    source.write_bytes(source.read_bytes().replace(b"e", b"x"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    shards[1].output.unlink()
    shards[2].output.write_text("cut off")
    assert wce.shards.score(shards, model) == outputs(shards[:3])
    assert wce.shards.score(shards, model) == []


@pytest.mark.parametrize(
    "change", [{"threshold": 0.9}, {"format": "tags"}, {"costs": True}, {"model": None}]
)
def test_other_settings_redo_the_scores(cut, model, change):
    shards = cut(".jsonl")
    wce.shards.score(shards, model)
    assert wce.shards.score(shards, **{"model": model} | change) == outputs(shards)


def test_another_lexicon_or_scale_redoes_the_features(cut, lexicon):
    shards = cut(".npz")
    other = wce.Lexicon.train(shards[0].source, shards[0].references)
    for settings in [{"lexicon": lexicon}, {"lexicon": other}, {"lexicon": other, "scale": 2}]:
        assert wce.shards.featurize(shards, **settings) == outputs(shards)
        assert wce.shards.featurize(shards, **settings) == []


def test_a_bad_shard_writes_nothing_and_the_finished_ones_are_kept(cut):
    shards = cut()
    good = shards[2].lists.read_bytes()
    shards[2].lists.write_bytes(good + b"12 ||| a ||| f ||| nan\n")
    with pytest.raises(wce.InputError, match=rf"p2.nbest, line {len(good.splitlines()) + 1}: "):
        wce.shards.featurize(shards, threads=1)
    left = sorted(path.name for path in shards[0].output.parent.iterdir())
    assert left == [".p0.tsv.done", ".p1.tsv.done", "p0.tsv", "p1.tsv"]
    shards[2].lists.write_bytes(good)
    assert wce.shards.featurize(shards) == outputs(shards[2:])


def test_ids_may_go_on_from_the_shard_before(write, tmp_path):
    lists = write("later", "7 ||| a b ||| f ||| -1\n")
    shard = wce.shards.Shard(lists, source=write("s", "x\n"), output=tmp_path / "o.tsv", first_id=7)
    wce.shards.featurize([shard])
    assert shard.output.read_text().split("\n")[1].startswith("7\t0\ta\t")


def test_shards_that_would_spoil_each_other_are_refused(cut):
    first, second, *_ = cut()
    for bad, cause in [
        (replace(second, output=first.output), "two shards would both write"),
        (replace(second, output=first.source), "both an input and an output"),
        (replace(second, output=None), "each shard needs an output"),
        (replace(second, source="missing"), "missing: No such file"),
        (replace(second, source=os.devnull), "it must be a file"),
        (str(second.lists), "expected a Shard"),
    ]:
        with pytest.raises(wce.WceError, match=cause):
            wce.shards.featurize([first, bad])
    assert not first.output.parent.exists()


def test_the_command_fills_placeholders(cut):
    shards = cut(".jsonl")
    command = ["score", *(it.lists for it in shards), "--source", "{dir}/{name}.en"]
    said = [run(*command, "-o", "{dir}/out/{name}.jsonl").stderr for _ in range(2)]
    assert said == [
        b"Wrote 4 of 4 shards; 0 up to date.\n",
        b"Wrote 0 of 4 shards; 4 up to date.\n",
    ]
    assert shards[1].output.read_text() == output_of(
        "score", shards[1].lists, "--source", shards[1].source
    )
    assert "give --output" in refusal_of(*command)
    assert "put {name} or {dir} in --output" in refusal_of(*command, "-o", "one.jsonl")
