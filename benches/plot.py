"""Draws each measured speed-up beside its target."""

# The label, the least that we accept, and the aim.
TARGETS = {
    "test_file": ("File to features, against aligning alone", 1.5, 3),
    "test_kernel": ("Kernel, against aligning alone", 4, 10),
    "test_two_threads": ("File, two threads against one", 1.7, 1.9),
    "test_compressed": (".gz to features, against unpacking alone", 0.8, 1),
    "test_model_1": ("Model 1, against NLTK", 100, 300),
    "test_model_1_two_threads": ("Model 1, two threads against one", 1.6, 1.9),
}


def draw(speed_ups, path):
    from matplotlib.figure import Figure

    found = [speed_ups[name] for name in TARGETS]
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
