import gzip
import json
import tarfile

from scripts import make_pools


def test_the_script_makes_the_pools_that_the_figures_come_from(corpora, tmp_path):
    with tarfile.open(corpora / "pools-upstream.tar.xz") as archive:
        archive.extractall(tmp_path / "clones", filter="data")
    make_pools.main(tmp_path / "clones", tmp_path / "pools")
    ours, theirs = (
        {
            path.name: list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))
            for path in (folder / "pools").iterdir()
        }
        for folder in (tmp_path, corpora)
    )
    assert [name for name in theirs if ours[name] != theirs[name]] == []
    assert len(ours) == len(theirs) > 0
