"""The ``lassobook`` command. Its imports are lazy, so that --help is quick."""

import gc
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
lazy import yaml

from . import __version__, sources
from .execution.errors import BuildError
lazy from .context import Context
lazy from .publishing.archive import Archive
lazy from .publishing.records import folder_name
lazy from .report import folders, page
lazy from .simulation import cluster
lazy from .simulation.workers import local_jobs
lazy from .site import archiving, seeds, verifying
lazy from .site.build import Build
lazy from .site.rendering import PDF

FOLDER = click.Path(file_okay=False, path_type=Path)
EXPONENT = r"-?\d+\.?\d*[eE][-+]?\d+"  # YAML would read 1e3 as text


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Report failures without a traceback, and clean up on SIGTERM as on Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (BuildError, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.group()
@click.version_option(__version__)
def main() -> None:
    """Rerun two papers on inference with the lasso, or their methods on your own table."""


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `build` and `run` share."""
    options = [
        click.option(
            "-p",
            "--parameter",
            nargs=2,
            multiple=True,
            metavar="NAME VALUE",
            help="Set a notebook parameter.",
        ),
        click.option(
            "--profile", type=click.Choice(["paper", "quick"]), default="paper", show_default=True
        ),
        click.option("--seed", type=click.IntRange(0), default=0, show_default=True),
        click.option(
            "--jobs", type=click.IntRange(1), help="Worker processes.  [default: one a core]"
        ),
        click.option(
            "--scheduler", metavar="ADDRESS", help="Send replicates to this Dask cluster."
        ),
        click.option(
            "--url", envvar="LASSOBOOK_URL", help="The site's public address, for citations."
        ),
        click.option(
            "--repository",
            envvar="LASSOBOOK_REPOSITORY",
            help="The repository's address, for source and Binder links.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command()
@click.argument("chapters", nargs=-1)
@click.option("--output", type=FOLDER, help="[default: _build/html, or _build/quick]")
@_run_options
@click.option(
    "--pdf", is_flag=True, help="Write lassobook.pdf, by default to _build/pdf, and no site."
)
def build(chapters: tuple[str, ...], output: Path | None, pdf: bool, **options: Any) -> None:
    """Run the notebooks and build the book.

    Naming CHAPTERS reruns those, and reuses the others' last execution where there is one.
    """
    target = output or _default_target(options["profile"], pdf)
    with _plain_errors():
        _builder(target, **options).run(chapters, pdf)
    click.echo(f"The book is at {target / (PDF if pdf else 'index.html')}")


@main.command()
@click.argument("chapter")
@click.option("--output", type=FOLDER, help="[default: a folder in _build/run for this setting]")
@_run_options
def run(chapter: str, output: Path | None, **options: Any) -> None:
    """Run one CHAPTER, to its own page and its figures with their citations."""
    setting = {"seed": options["seed"], **dict(options["parameter"])}
    if options["profile"] != "paper":
        setting["profile"] = options["profile"]
    target = output or Path("_build/run", Path(chapter).stem, folder_name(setting))
    with _plain_errors():
        page = _builder(target, **options).run_alone(chapter)
    click.echo(f"The chapter is at {page}")


def _builder(
    target: Path, jobs: int | None, parameter: tuple[tuple[str, str], ...], **options: Any
) -> Build:
    parameters = _parse_parameters(parameter)
    if options["scheduler"]:
        cluster.connect(options["scheduler"]).close()
    return Build(target, jobs=jobs or local_jobs(), parameters=parameters, **options)


def _default_target(profile: str, pdf: bool) -> Path:
    if pdf:
        return Path("_build/pdf")
    return Path("_build/html" if profile == "paper" else "_build/quick")


def _parse_parameters(pairs: tuple[tuple[str, str], ...]) -> dict[str, Any]:
    try:
        parameters = {
            name: float(value) if re.fullmatch(EXPONENT, value) else yaml.safe_load(value)
            for name, value in pairs
        }
    except yaml.YAMLError as error:
        raise click.BadParameter(" ".join(str(error).split()), param_hint="-p") from None
    if parameters.keys() & {"seed", "profile"}:
        raise click.BadParameter("use --seed and --profile for those.", param_hint="-p")
    return parameters


@main.command()
@click.argument("cited", metavar="ID")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare this CSV file, and run nothing.",
)
def verify(cited: str, against: Path | None) -> None:
    """Rerun a figure or table, and compare its numbers with the archive.

    ID is a figure's, such as fk-fig1, for its newest version; or fk-fig1-v1; or a BibTeX key.
    """
    with _plain_errors():
        click.echo(verifying.verify(cited, sources.root(), Context.current(), against))


@main.command()
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
def archive(site: Path) -> None:
    """Archive each figure and table of SITE that differs from its newest version."""
    with _plain_errors():
        added = archiving.add(site, Archive(sources.data("archive")))
    for version in added:
        click.echo(f"{version.exhibit['id']}: version {version.number}")
    click.echo(
        f"{len(added)} added. Commit data/archive, and build again." if added else "None is new."
    )


@main.command("record-seed")
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
def record_seed(site: Path) -> None:
    """Keep the verdicts of SITE, a build with another seed, to mark the fragile ones."""
    with _plain_errors():
        seeds.record(site)


@main.command()
@click.argument("table", type=click.Path(path_type=Path))
@click.option("--response", required=True, metavar="COLUMN", help="The numeric column to explain.")
@click.option("--output", type=click.Path(path_type=Path), help="[default: TABLE's name + -report]")
@click.option(
    "--exclude", multiple=True, metavar="COLUMNS", help="Leave out; repeat, or use commas."
)
@click.option(
    "--categorical", multiple=True, metavar="COLUMNS", help="Encode as dummies, even if numeric."
)
@click.option(
    "--keep",
    multiple=True,
    metavar="COLUMNS",
    help="A treatment or known confounders: unpenalised, and always shown.",
)
@click.option("--groups", metavar="COLUMN", help="Rows with one label here may be dependent.")
@click.option("--sheet", metavar="NAME", help="[default: the first that names the response]")
@click.option("--missing", multiple=True, metavar="TEXT", help="Read this text as no value.")
@click.option(
    "--decimal", type=click.Choice(["point", "comma"]), help="For numbers such as 3.600 or 3,600."
)
@click.option("--drop-missing", is_flag=True, help="Drop the rows that lack a number.")
@click.option("--level", type=float, default=0.95, show_default=True, help="Of the intervals.")
@click.option("--resamples", type=int, default=999, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def report(table: Path, output: Path | None, **options: Any) -> None:
    """Analyse a text, Excel or Parquet TABLE: report.html, results.csv and report.ipynb."""
    gc.disable()  # the run is short, and a large table makes millions of objects to search
    options |= {name: list(value) for name, value in options.items() if isinstance(value, tuple)}
    with _plain_errors():
        chosen = page.Options(**options)
        target = output or folders.default(table, chosen.response)
        replaced = folders.other_report(target, table, chosen.response)
        page.write(table, target, chosen)
    if replaced:
        click.echo(f"It replaces the report on {replaced}.", err=True)
    click.echo(f"The report is at {target / folders.PAGE}")
