"""A parallel corpus of any size, for tests that need a memory."""

import random


def invented(count, seed=0, ending="o"):
    """Pairs of an invented language, with one word for each of the source's."""
    rng, letters = random.Random(0), "bdfgklmnprstv"
    words = sorted({"".join(rng.choices(letters, k=5)) for _ in range(300)})
    sentences = (random.Random(f"{seed} {at}").choices(words, k=12) for at in range(count))
    spelt = (
        (lambda it: f"{it[::-1]}o")
        if ending == "o"
        else (lambda it: f"{ending}{it[1::2]}{it[::2]}")
    )
    return [(" ".join(it), " ".join(map(spelt, it))) for it in sentences]
