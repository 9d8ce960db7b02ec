"""Draws each measured speed-up beside its target."""

# The label, the least that we accept, and the aim.
TARGETS = {
    "test_file": ("Deep lists to features, against aligning alone", 2.5, 4),
    "test_two_threads": ("The same, two threads against one", 1.7, 1.9),
    "test_five_best[whole]": ("5-best lists to features, against aligning alone", 0.8, 2),
    "test_review": ("Review, against fastchrf", 5, 20),
    "test_rerank_train": ("Training a reranker, against sentence BLEU", 1, 3),
    "test_boosted": ("Scoring with trees, against PLS-DA", 0.5, 0.8),
    "test_lexicon": ("Training a lexicon, against systran-align", 5, 20),
}


def draw(facts, path):
    from matplotlib.figure import Figure

    found = [facts[name]["speed-up"] for name in TARGETS]
    labels, floors, aims = zip(*TARGETS.values(), strict=True)
    figure = Figure((8, 3), layout="constrained")
    axes = figure.subplots()
    axes.axvline(1, color="0.6", linewidth=0.8)
    axes.hlines(labels, floors, aims, color="0.82", linewidth=9, label="target, up to the aim")
    axes.plot(found, labels, "o", color="#0b5cad", label="measured")
    for label, value in zip(labels, found, strict=True):
        axes.annotate(
            f"{value:.3g}×", (value, label), (0, 7), textcoords="offset points", ha="center"
        )
    axes.set(xscale="log", xlabel="times as fast", ylim=(len(labels) - 0.5, -0.8))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper right")
    figure.savefig(path, dpi=110)
