"""Writes the reference results into the manual: a page for each scheme, their list, and the README's table.

.venv/bin/python -m benchmarks.results_page
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.headline import headline
from benchmarks.markdown_tables import legend
from benchmarks.scheme_page import scheme_page
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.jobs import reference
from pkbench_core.records.manifest import Manifest

ROOT = Path(__file__).parents[1]
SCHEME_PAGES = ROOT / "docs/results"

_GENERATED = re.compile(r"(?<=<!-- make reference writes this -->\n).*?(?=<!-- end -->)", re.DOTALL)


def _index(manifests: Iterable[Manifest]) -> list[str]:
    return ["", *(f"- [{each.title}](results/{each.name}.md): {each.summary}" for each in manifests)]


def _filled(path: Path, lines: Sequence[str]) -> str:
    """The page, with these lines between its markers."""
    text = "\n".join([*lines, *legend(lines), "", ""])
    return _GENERATED.sub(lambda _: text, path.read_text(encoding="utf-8"))


def pages() -> dict[Path, str]:
    """What each should hold. Schemes whose default set is in use today come first."""
    catalogue = Catalogue()
    manifests = [scheme.manifest for scheme in catalogue.all()]
    manifests.sort(key=lambda each: each.rating(each.sets[each.default_set]) != "current")
    results = {reference.name_of(job.spec): job for job in reference.shipped(catalogue)}
    jobs = [results[name] for name in map(reference.name_of, reference.requests(catalogue)) if name in results]
    blocks = {ROOT / "README.md": headline(jobs, manifests), ROOT / "docs/results.md": _index(manifests)}
    texts = {path: _filled(path, lines) for path, lines in blocks.items()}
    for manifest in manifests:
        own = [job for job in jobs if job.spec.scheme == manifest.name]
        texts[SCHEME_PAGES / f"{manifest.name}.md"] = scheme_page(manifest, own, catalogue)
    return texts


def write_pages() -> None:
    texts = pages()
    for gone in set(SCHEME_PAGES.glob("*.md")) - texts.keys():
        gone.unlink()
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_pages()
