"""Errors to plant in a good translation. Each gives a new pool, or None if it does not apply."""

import re

_NEGATIONS = {
    "en": r"\b(?:not|never) |n['’]t\b",
    "de": r"\bnicht |\bk(?=eine?[mnrs]?\b)",
    "es": r"\b[Nn]o ",
    "ru": r"\b[Нн]е ",
    "cs": r"\bne(?=(?:jsou|jsem|byl|bud|má|měl|můž|moh|chc|ví)\w*)",
    "zh": "不(?=[是会能要知想应再太需])|没(?=有)",
}
# Taking one word from these leaves the sense: "not only", a question, or a negation in two words.
_STILL_THE_SAME = r"not (only|until)|nicht nur|(.)[不没]\2|不是吗|ning[uú]n| ни |[Nn]ikdy|žádn"


def _with_text(pool, text):
    own, *others = pool["hypotheses"]
    return None if text == own["text"] else pool | {"hypotheses": [{"text": text}, *others]}


def _units(text, language):
    return list(text) if language == "zh" else re.findall(r"\S+\s*", text)


def cut_off(pool, text, language):
    units = _units(text, language)
    return _with_text(pool, "".join(units[: len(units) // 2]).strip()) if len(units) > 5 else None


def copied(pool, text, language):
    return _with_text(pool, pool["source"])


def looping(pool, text, language):
    units = _units(text, language)
    middle = len(units) // 2
    again = units[max(0, middle - 3) : middle] * 4
    return _with_text(pool, "".join(units[:middle] + again + units[middle:]))


def changed_number(pool, text, language):
    return _with_text(pool, re.sub(r"[0-9]+", lambda it: str(int(it[0]) + 3), text, count=1))


def lost_negation(pool, text, language):
    if re.search(_STILL_THE_SAME, text):
        return None
    return _with_text(pool, re.sub(_NEGATIONS[language], "", text, count=1))


def lost_placeholder(pool, text, language):
    """The source and the others gain one, which is as if the translation had lost it."""
    own, *others = pool["hypotheses"]
    mark = ("{name}", "%s", "<br/>", "{{count}}")[len(text) % 4]
    others = [it | {"text": f"{mark} {it['text']}"} for it in others]
    return pool | {"source": f"{mark} {pool['source']}", "hypotheses": [own, *others]}


PLANTS = {
    "omission": cut_off,
    "untranslated": copied,
    "repetition": looping,
    "number": changed_number,
    "negation": lost_negation,
    "placeholder": lost_placeholder,
}


def clean_pools(records, size, rng):
    """From each pool, an output that no rater marked, and after it some others."""
    for record in records:
        outputs = rng.sample(record["hypotheses"], len(record["hypotheses"]))
        for at, own in enumerate(outputs):
            ratings = own.get("ratings")
            if ratings and not any(it["errors"] or it.get("omissions") for it in ratings):
                others = (outputs[:at] + outputs[at + 1 :])[: size - 1]
                yield record | {"hypotheses": [own, *others]}
                break
