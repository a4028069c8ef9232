"""Gets the corpora of the speed benchmark from package registries and from git, with their clients."""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path


def from_pypi(package: str, version: str, scratch: Path, out: Path) -> None:
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
    wheel_only = ["--only-binary", ":all:", "--python-version", "3.13"]
    subprocess.run([*download, *wheel_only, f"{package}=={version}"], cwd=scratch, check=True)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wheel.extractall(out, [name for name in wheel.namelist() if name.startswith(f"{package}/")])


def from_npm(package: str, version: str, scratch: Path, out: Path) -> None:
    pack = ["npm", "pack", "--silent", f"{package}@{version}"]
    subprocess.run(pack, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        archive.extractall(scratch, filter="data")
    (scratch / "package/src").rename(out / "src")


def from_debian(package: str, scratch: Path, out: Path) -> None:
    subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
    subprocess.run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), scratch / "deb"], check=True)
    sources = next(path for path in scratch.rglob("src.zip") if not path.is_symlink())
    with zipfile.ZipFile(sources) as archive:
        archive.extractall(out)


def from_github(repository: str, commit: str, scratch: Path, out: Path) -> None:
    git = ["git", f"--git-dir={scratch / 'git'}", f"--work-tree={out}"]
    url = f"https://github.com/{repository}"
    for step in (["init"], ["fetch", "--depth=1", url, commit], ["checkout", "--detach", commit]):
        subprocess.run([*git, *step, "--quiet"], check=True)


CORPORA: dict[str, Callable[[Path, Path], None]] = {
    "django": partial(from_pypi, "django", "5.2"),
    "effect": partial(from_npm, "effect", "3.16.0"),
    "homeassistant": partial(from_pypi, "homeassistant", "2025.4.4"),
    "jdk": partial(from_debian, "openjdk-17-source"),
    "plane": partial(from_github, "makeplane/plane", "4ca6d6c7b807ad09bb571af2c43e85bf47c3ec6b"),
    "documenso": partial(
        from_github, "documenso/documenso", "75330166cc00b29c14399bc2e391e4b4d8080c00"
    ),
    "vikunja": partial(
        from_github, "go-vikunja/vikunja", "762dc4ebe6f3fbff15d90a0a119f0c6a4720e033"
    ),
    "rust-analyzer": partial(
        from_github, "rust-lang/rust-analyzer", "d2e55da49132fa70a13dfbdc99122432b02cf464"
    ),
    "Prowlarr": partial(
        from_github, "Prowlarr/Prowlarr", "0ffcfccf1df38e775e25431716387f6eae180231"
    ),
    "komga": partial(from_github, "gotson/komga", "cba53ed3750fcc7b333293e093a6bfaa6afa3a26"),
    "coolify": partial(
        from_github, "coollabsio/coolify", "379abb252621f34b318190bd49b614aed9818716"
    ),
    "dawarich": partial(from_github, "Freika/dawarich", "60734da428c414fc679b397867254ff865e08b01"),
}


def corpus(folder: Path, name: str) -> Path:
    """The tree `folder/name`, which is downloaded if it is not there."""
    tree = folder.resolve() / name
    if not tree.exists():
        if name not in CORPORA:
            sys.exit(f"{tree} does not exist, and only these can be fetched: {', '.join(CORPORA)}")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            out = Path(scratch).resolve() / "out"
            out.mkdir()
            CORPORA[name](out.parent, out)
            out.rename(tree)
    return tree
