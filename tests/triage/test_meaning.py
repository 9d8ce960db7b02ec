"""`--meaning`. The tests that are marked `encoder` run real models."""

import json
import os
import shutil
import socket

import numpy as np
import pytest

import wce
from tests.support import ENGINES, HELP, LISTS, POOL, RATED, REFERENCE, json_lines_of, refusal_of
from wce.io.encoder import DEFAULT, DEFAULT_REVISION, open_encoder, parts_of

real = pytest.mark.encoder
SOURCE = "Keep the medicine in a cool place, and ask your doctor before you drive a car."
GOOD = "Bewahren Sie das Medikament kühl auf, und fragen Sie Ihren Arzt, bevor Sie Auto fahren."


def doubt(result, word):
    return next(1 - it.confidence for it in result.words if it.word == word)


@pytest.mark.parametrize("count", [1, 29, 30, 31, 57, 500])
def test_windows_give_each_piece_once_and_with_context(count):
    ids, kept = [-1, *range(count), -2], []
    for part in parts_of(0, ids, [1, *[0] * count, 1], 32):
        assert (part.ids[0], part.ids[-1], part.first) == (-1, -2, len(kept))
        assert len(part.ids) <= 32
        kept += (own := part.ids[part.kept])
        assert own[0] == 0 or own[0] - part.ids[1] >= 3
        assert own[-1] == count - 1 or part.ids[-2] - own[-1] >= 3
    assert kept == list(range(count))


def test_without_the_extra_the_message_says_what_to_install(tmp_path):
    for name in ("torch", "transformers", "huggingface_hub"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError(name=__name__)")
    assert "[meaning]" in refusal_of("review", *POOL, "--meaning", env={"PYTHONPATH": tmp_path})
    assert json_lines_of("review", *POOL, env={"PYTHONPATH": tmp_path})


def test_a_model_without_an_encoder_refuses_one():
    with pytest.raises(wce.OptionError, match="trained without --meaning"):
        wce.review(GOOD, model="errors", meaning=True)


def test_the_built_in_model_names_its_encoders_revision():
    assert wce.builtin_model("meaning").describe()["encoder"]["revision"] == DEFAULT_REVISION


@real
def test_with_no_network_and_no_copy_it_names_the_option(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        message = refusal_of("review", *POOL, "--meaning", env=env | {"HF_HUB_CACHE": tmp_path})
    assert "no copy is stored" in message
    assert "--encoder" in message


@real
def test_a_wrong_word_is_doubted_from_the_source_alone():
    good, bad = (
        wce.review(it, source=SOURCE, meaning=True) for it in (GOOD, GOOD.replace("Arzt", "Garten"))
    )
    assert doubt(bad, "Garten") > 1.5 * doubt(good, "Arzt")
    assert bad.risk > good.risk
    assert good.issues == []


@real
def test_a_paraphrase_is_doubted_less_than_an_error():
    def of(word, **options):
        text = GOOD.replace("Auto", word)
        return doubt(wce.review(text, [GOOD, GOOD + "."], source=SOURCE, **options), word)

    assert of("Salat", meaning=True) / of("Wagen", meaning=True) > 1.1 * of("Salat") / of("Wagen")


@real
def test_an_omission_points_at_the_source():
    (issue,) = wce.review(GOOD.split(",")[0] + ".", source=SOURCE, meaning=True).issues
    left_out = SOURCE[issue.source_start : issue.source_end]
    assert issue.kind == "omission"
    assert "doctor before you drive" in left_out
    assert "medicine" not in left_out


@real
def test_long_text_is_never_cut_and_each_text_is_encoded_once(monkeypatch):
    text = "Das Haus ist alt. " * 150 + GOOD
    encoder = open_encoder({"meaning": True})
    ((_, places, values),) = encoder.vectors([text])
    assert (places[-1][1], len(values)) == (len(text), len(places))
    seen, vectors = [], encoder.vectors
    monkeypatch.setattr(encoder, "vectors", lambda texts: vectors(seen.extend(texts) or texts))
    lists = [{"source": "One two.", "hypotheses": ["Eins zwei.", "Eins zwei.", "", "Zwo."]}] * 3
    assert len(list(wce.review_corpus(lists, all=True, meaning=True))) == 12
    assert sorted(seen) == ["Eins zwei.", "One two.", "Zwo."]


@real
def test_soft_posteriors_count_a_synonym():
    lists = [["das Auto", "das Auto"], ["das Auto", "das Fahrzeug"], ["das Auto", "das Gedicht"]]
    columns = wce.featurize(lists, meaning=True).to_dict()
    same, synonym, other = columns["SoftFreqLev"][1::2]
    assert same == pytest.approx(1, abs=0.01)
    assert same > synonym > other
    assert list(columns["0-FreqLev"][1::2]) == [1, 0.5, 0.5]


@real
def test_the_commands_take_it(tmp_path):
    lines = json_lines_of("review", ENGINES[0], "--source", HELP, "--meaning")
    results = wce.review_corpus(ENGINES[0], source=HELP, meaning=True, threads=1)
    assert [it["risk"] for it in lines] == pytest.approx([it.risk for it in results], abs=1e-3)


@real
def test_models_and_rerankers_record_their_encoder_and_refuse_another(tmp_path):
    import transformers

    copy, other = tmp_path / "copy", tmp_path / "other"
    network = transformers.AutoModel.from_pretrained(DEFAULT)
    for folder in (copy, other):
        network.save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(DEFAULT).save_pretrained(folder)
        network.encoder.layer[0].output.dense.weight.data *= 1.01
    trained = [
        wce.train(RATED, ratings=True, meaning=True),
        wce.train(LISTS, references=REFERENCE, meaning=True),
        wce.rerank.train(RATED, ratings=True, meaning=True, always_rerank=True),
    ]
    for it in trained:
        it.save(tmp_path / "stored")
        stored = wce.load(tmp_path / "stored")
        assert stored.describe()["encoder"].items() >= {"name": DEFAULT, "layer": 8}.items()
        assert stored.describe()["encoder"]["revision"] == DEFAULT_REVISION
        run = stored.score_corpus if isinstance(stored, wce.Model) else stored.rerank_corpus
        assert list(run(RATED, encoder=copy)) == list(run(RATED))
        with pytest.raises(wce.OptionError, match="other weights"):
            list(run(RATED, encoder=other))
    own = wce.train(RATED, ratings=True, encoder=other)
    assert np.isfinite(wce.review(GOOD, source=SOURCE, model=own).risk)

    (bare := tmp_path / "bare").mkdir()
    for name in ("config.json", "model.safetensors"):
        shutil.copy(copy / name, bare)
    with pytest.raises(wce.InputError, match="cannot serve as --encoder"):
        wce.featurize(LISTS, encoder=bare)

    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    shutil.copytree(copy, coded := tmp_path / "coded")
    (coded / "config.json").write_text(json.dumps(config))
    (coded / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(wce.InputError, match="never runs"):
        wce.featurize(LISTS, encoder=coded)
    assert not (tmp_path / "ran").exists()
