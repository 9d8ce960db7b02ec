"""Errors to plant in a good translation. Each gives a new pool, or None if it does not apply."""

import html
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


# How language models and pipelines fail. Each takes a text, its language and a random generator.
REFUSALS = [
    "I'm sorry, but I can't assist with that request.",
    "As an AI language model, I am unable to translate this content.",
    "Please provide the text that you would like me to translate.",
    "I cannot help with this.",
]
_PREAMBLES = [
    "Here is the translation: ",
    "Sure! Here's the translated text:\n\n",
    "Translation: ",
    "Certainly, this is how I would put it.\n\n",
    "Of course! Below you will find the text.\n",
]
_NOTES = [
    "\n\n(Note: I used the formal address.)",
    " (Note: some terms have no direct equivalent.)",
    "\n\nLet me know if you need anything else!",
    " Note: this is a literal translation of the original.",
]
_OTHER_LANGUAGES = [
    "Le conseil a décidé de reporter la réunion à la semaine prochaine pour des raisons de santé.",
    "De gemeente heeft besloten om de vergadering naar volgende week te verplaatsen.",
    "Комісія вирішила, що засідання буде перенесено на наступний тиждень, але це не остаточно.",
    "委員会は会議を来週に延期することを決めました。",
]


def _with_stray_word(text, language, rng):
    word = rng.choice(["สำคัญ", "중요한", "महत्वपूर्ण", "важный" if language != "ru" else "重要"])
    middle = text.find(" ", len(text) // 2) if " " in text[len(text) // 2 :] else len(text) // 2
    return f"{text[:middle]} {word}{text[middle:]}"


BREAKAGES = {
    "preamble": lambda text, _, rng: rng.choice(_PREAMBLES) + text,
    "note": lambda text, _, rng: text + rng.choice(_NOTES),
    "refusal": lambda text, _, rng: rng.choice(REFUSALS),
    "other language": lambda text, _, rng: rng.choice(_OTHER_LANGUAGES),
    "code fence": lambda text, *_: f"```\n{text}\n```",
    "mojibake": lambda text, _, rng: text.encode().decode(
        rng.choice(["latin-1", "cp1252"]), "replace"
    ),
    "entities": lambda text, *_: html.escape(text),
    "stray script": _with_stray_word,
}
