"""How a figure or table is cited. `url` is the site's public address, if it has one."""

from .records import Exhibit

AUTHOR = "The lassobook contributors"
BOOK = "Inference with the lasso, rerun"


def text(exhibit: Exhibit, url: str | None) -> str:
    """A reference in one line."""
    lead = f"{AUTHOR} ({exhibit.stamp.year}). {exhibit.title}. In: {BOOK}."
    return f"{lead} {_details(exhibit)}. {_address(exhibit, url)}".strip()


def bibtex(exhibit: Exhibit, url: str | None) -> str:
    """The same as a BibTeX entry."""
    fields = {
        "author": _braced(AUTHOR),
        "title": f"{exhibit.title} in {_braced(BOOK)}",
        "year": str(exhibit.stamp.year),
        "note": _details(exhibit).replace("_", r"\_"),
        "url": _address(exhibit, url),
    }
    lines = [f"  {name} = {_braced(value)}" for name, value in fields.items() if value]
    entry = ",\n".join([f"lassobook-{exhibit.id}", *lines]) + "\n"
    return f"@misc{_braced(entry)}\n"


def _braced(text: str) -> str:
    return "{" + text + "}"


def _details(exhibit: Exhibit) -> str:
    stamp = exhibit.stamp
    details = [f"lassobook version {stamp.version}", f"commit {stamp.commit}", f"seed {stamp.seed}"]
    details += [f"{name} = {value}" for name, value in stamp.changed.items()]
    return ", ".join(details)


def _address(exhibit: Exhibit, url: str | None) -> str:
    return f"{url.rstrip('/')}/{exhibit.page}#{exhibit.id}" if url else ""
