"""Build the site into _docs/, and fail on a broken internal link."""

import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.links: list[str] = []
        self.ids: set[str | None] = set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links += [value for name, value in attrs if name in ("href", "src") and value]
        self.ids.add(dict(attrs).get("id"))


def broken_links(site: Path) -> list[str]:
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            folder = site if link.path.startswith("/") else path.parent
            target = (folder / unquote(link.path).lstrip("/")).resolve() if link.path else path
            lost_anchor = (
                link.fragment and target in pages and unquote(link.fragment) not in pages[target].ids
            )
            if not (link.scheme or link.netloc) and (
                not target.exists() or target.suffix == ".ipynb" or lost_anchor
            ):
                broken.append(f"{path.relative_to(site.resolve())}: {link.geturl()}")
    return broken


if __name__ == "__main__":
    if not shutil.which("quarto"):
        sys.exit(
            "The site needs Quarto. Install it from quarto.org, or conda-forge's `quarto`, and try again."
        )
    shutil.rmtree("_proc", ignore_errors=True)
    subprocess.run(
        ["nbdev-docs", "--n-workers", "2"], check=True, env={**os.environ, "PYTHONPATH": os.getcwd()}
    )
    if broken := broken_links(Path("_docs")):
        sys.exit("Broken links:\n" + "\n".join(broken))
    print("The site is in _docs/, and its internal links are sound.")
