"""How a figure or table is cited. `url` is the site's public address, if it has one."""

import hashlib
import re

from . import markup
from .records import Exhibit

AUTHOR = "The lassobook contributors"
BOOK = "Inference with the lasso, rerun"
FOR_LATEX = {ord(special): f"\\{special}" for special in "#$%&_"} | {
    ord("{"): r"\textbraceleft{}",  # BibTeX counts even an escaped brace
    ord("}"): r"\textbraceright{}",
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
}
# pdfLaTeX knows these only as mathematics.
SYMBOLS = "α alpha β beta γ gamma λ lambda ρ rho σ sigma τ tau χ chi ≤ le ≥ ge ≈ approx √ surd"
FOR_LATEX |= {ord(sign): f"$\\{name}$" for sign, name in re.findall(r"(\S) (\w+)", SYMBOLS)}
FOR_LATEX[ord("−")] = "$-$"


def text(exhibit: Exhibit, url: str | None) -> str:
    """A reference in one line."""
    lead = f"{AUTHOR} ({exhibit.stamp.year}). {_title(exhibit)}. In: {BOOK}."
    return f"{lead} {_details(exhibit)}. {_address(exhibit, url) or f'Page {page_of(exhibit)}'}"


def bibtex(exhibit: Exhibit, url: str | None) -> str:
    """The same as a BibTeX entry, with a key that no other version or setting has."""
    details = _details(exhibit) if url else f"{_details(exhibit)}, page {page_of(exhibit)}"
    fields = {
        "author": _braced(AUTHOR),
        "title": _braced(_outside_formulas(_title(exhibit))),
        "howpublished": f"In {_braced(BOOK)}",
        "year": str(exhibit.stamp.year),
        "note": details.translate(FOR_LATEX),
        "url": _address(exhibit, url),
    }
    lines = [f"  {name} = {_braced(value)}" for name, value in fields.items() if value]
    entry = ",\n".join([_key(exhibit), *lines]) + "\n"
    return f"@misc{_braced(entry)}\n"


def page_of(exhibit: Exhibit) -> str:
    """Where in the site a citation leads: to the archive, if this is a version in it."""
    if exhibit.version:
        return f"archive/{exhibit.id}/v{exhibit.version}/"
    return f"{exhibit.page}#{exhibit.id}"


def _key(exhibit: Exhibit) -> str:
    digest = hashlib.sha256(_details(exhibit).encode()).hexdigest()[:8]
    return f"lassobook-{exhibit.id}-{f'v{exhibit.version}' if exhibit.version else digest}"


def _title(exhibit: Exhibit) -> str:
    version = f"version {exhibit.version}" if exhibit.version else "not archived"
    shown = markup.plain(markup.first_sentence(exhibit.caption)).removesuffix(".")
    return f"{exhibit.title} ({version}): {shown}"


def _braced(text: str) -> str:
    return "{" + text + "}"


def _outside_formulas(text: str) -> str:
    parts = re.split(r"(\$[^$]+\$)", text)
    return "".join(part if k % 2 else part.translate(FOR_LATEX) for k, part in enumerate(parts))


def _details(exhibit: Exhibit) -> str:
    stamp = exhibit.stamp
    details = [f"lassobook version {stamp.version}", f"commit {stamp.commit}", f"seed {stamp.seed}"]
    details += [f"{name} = {value}" for name, value in stamp.changed.items()]
    return ", ".join(details)


def _address(exhibit: Exhibit, url: str | None) -> str:
    return f"{url.rstrip('/')}/{page_of(exhibit)}" if url else ""
