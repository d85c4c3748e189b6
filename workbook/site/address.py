"""Where the site is published, and the Colab and Binder links that follow from it."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from helpers import DataError

BRANCH = "gh-pages"


@dataclass(frozen=True)
class Address:
    """The site's `url`, the GitHub `repository` whose gh-pages branch holds it, and its `source` on any host.

    Each may be empty.
    """

    url: str = ""
    repository: str = ""
    source: str = ""

    @classmethod
    def of(cls, root: Path, url: str | None = None) -> "Address":
        """From `url`, or else from `html: baseurl` in `_config.yml`."""
        config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
        url = (url or config["html"].get("baseurl") or "").rstrip("/")
        if url and not re.fullmatch(r"https?://[\w.:-]+(/[\w.~%/-]*)?", url):
            raise DataError(f"The site's address must be like https://you.github.io/course, not {url!r}.")
        source = config["repository"].get("url") or ""
        if source and not re.match(r"https?://[^/@]+/", source):
            raise DataError("In _config.yml, `repository: url` must be like https://github.com/you/course.")
        named = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", source)
        pages = re.fullmatch(r"https://(([\w-]+)\.github\.io)(?:/([\w.-]+))?", url)
        repository = named[1] if named and url else f"{pages[2]}/{pages[3] or pages[1]}" if pages else ""
        return cls(url, repository, source or (repository and f"https://github.com/{repository}"))

    def launchers(self, file: str) -> dict[str, str]:
        """Links that open one of the site's notebooks. Both services read it from GitHub."""
        if not self.repository:
            return {}
        return {
            "Open in Colab": f"https://colab.research.google.com/github/{self.repository}/blob/{BRANCH}/{file}",
            "Open in Binder": f"https://mybinder.org/v2/gh/{self.repository}/{BRANCH}?labpath={file}",
        }
