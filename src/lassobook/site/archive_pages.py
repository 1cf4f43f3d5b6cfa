"""The archive as plain pages of the site: one for each version, and a list for each id."""

import re
import shutil
from html import escape
from pathlib import Path
from string import Template

import pandas as pd

from ..publishing import citation, markup
from ..publishing.archive import Archive, Version
from ..publishing.records import Exhibit, FigureRecord
from .verifying import TO_REPRODUCE, commands_to_reproduce

TEMPLATE = Path(__file__).with_name("archive_page.html")


def write(archive: Archive, site: Path, url: str | None) -> None:
    """Write archive/ID/index.html, and archive/ID/vN with each version's page and files."""
    for id in archive.ids():
        versions = archive.versions(id)
        for version in versions:
            folder = site / "archive" / id / f"v{version.number}"
            shutil.copytree(version.folder, folder)
            exhibit = version.record
            (folder / f"{id}.bib").write_text(citation.bibtex(exhibit, url), "utf-8")
            title = f"{exhibit.title}, version {version.number}"
            _write_page(folder, title, _about(version, versions, url), site="../../..")
        newest = versions[-1].record
        body = f"<p>{_in_the_book(newest, '../..')}</p>{_listing(versions, '.')}"
        _write_page(site / "archive" / id, f"Versions of {newest.title}", body, site="../..")


def _write_page(folder: Path, title: str, body: str, site: str) -> None:
    page = Template(TEMPLATE.read_text("utf-8"))
    text = page.substitute(title=escape(title), book=citation.BOOK, body=body, site=site)
    (folder / "index.html").write_text(text, "utf-8")


def _about(version: Version, versions: list[Version], url: str | None) -> str:
    exhibit = version.record
    id, newest = exhibit.id, versions[-1]
    if version == newest:
        status = f"<p>This is the current version. {_in_the_book(exhibit, '../../..')}</p>"
        check = f"<pre>lassobook verify {id}-v{version.number}</pre>"
    else:
        status = (
            f'<p class="superseded"><strong>Superseded:</strong> {version.since(versions)}. The '
            f'current one is <a href="../v{newest.number}/index.html">version {newest.number}</a>. '
            f"{_in_the_book(newest.record, '../../..')}</p>"
        )
        commands = "\n".join(commands_to_reproduce(version))
        check = f"<p>{escape(TO_REPRODUCE)}</p><pre>{escape(commands)}</pre>"
    if isinstance(exhibit, FigureRecord):
        shown = f'<a href="{id}.svg"><img src="{id}.svg" alt="{escape(exhibit.alt)}"></a>'
        suffixes = ["svg", "csv", "bib"]
    else:
        table = pd.read_csv(version.csv, dtype=str, keep_default_na=False).map(markup.plain)
        shown = f'<div class="table" tabindex="0">{table.to_html(index=False, border=0)}</div>'
        suffixes = ["csv", "bib"]
    downloads = [f'<a href="{id}.{suffix}" download>{suffix.upper()}</a>' for suffix in suffixes]
    caption = escape(markup.plain(markup.caption(exhibit)))
    return "\n".join(
        [
            status,
            re.sub(r"\$([^$<>]+)\$", r"\\(\1\\)", f"{shown}<p>{caption}</p>"),
            f"<p>{' · '.join(downloads)}</p>",
            f"<h2>Cite</h2><pre>{escape(citation.text(exhibit, url))}</pre>",
            f"<pre>{escape(citation.bibtex(exhibit, url))}</pre>",
            f"<h2>Check</h2>{check}",
            f"<h2>Versions</h2>{_listing(versions, '..')}",
        ]
    )


def _in_the_book(exhibit: Exhibit, site: str) -> str:
    return f'<a href="{site}/{exhibit.page}#{exhibit.id}">See it in the book</a>.'


def _listing(versions: list[Version], folder: str) -> str:
    items = []
    for version in reversed(versions):
        stamp = version.stamp
        state = version.since(versions).capitalize()
        items.append(
            f'<li><a href="{folder}/v{version.number}/index.html">Version {version.number}</a>: '
            f"lassobook {stamp.version}, commit <code>{stamp.commit}</code>, seed {stamp.seed}. "
            f"{state}.</li>"
        )
    return f"<ul>{''.join(items)}</ul>"
