"""How a figure or table is cited."""

from typing import Any

AUTHOR = "The lassobook contributors"
BOOK = "Inference with the lasso, rerun"


def _details(record: dict[str, Any]) -> str:
    stamp = record["stamp"]
    details = (
        f"lassobook version {stamp['version']}, commit {stamp['commit']}, seed {stamp['seed']}"
    )
    return details + "".join(f", {name} = {value}" for name, value in stamp["changed"].items())


def _address(record: dict[str, Any], url: str | None) -> str:
    return f"{url.rstrip('/')}/{record['page']}#{record['id']}" if url else ""


def title(record: dict[str, Any]) -> str:
    """For example, "Figure fk-fig1"."""
    return f"{record['kind'].capitalize()} {record['id']}"


def text(record: dict[str, Any], url: str | None) -> str:
    """A reference in one line."""
    year = record["stamp"]["year"]
    lead = f"{AUTHOR} ({year}). {title(record)}. In: {BOOK}."
    return f"{lead} {_details(record)}. {_address(record, url)}".strip()


def bibtex(record: dict[str, Any], url: str | None) -> str:
    """The same as a BibTeX entry."""
    fields = {
        "author": f"{{{AUTHOR}}}",
        "title": f"{title(record)} in {{{BOOK}}}",
        "year": record["stamp"]["year"],
        "note": _details(record).replace("_", r"\_"),
        "url": _address(record, url),
    }
    lines = [f"  {name} = {{{value}}}" for name, value in fields.items() if value]
    return f"@misc{{lassobook-{record['id']},\n" + ",\n".join(lines) + "\n}\n"
