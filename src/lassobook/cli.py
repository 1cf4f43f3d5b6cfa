"""The ``lassobook`` command."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from . import __version__, sources


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Report failures without a traceback, and clean up on SIGTERM as on Ctrl-C."""
    from .publishing.notebooks import BuildError

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except (BuildError, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.group()
@click.version_option(__version__)
def main() -> None:
    """Rerun two papers on inference with the lasso, or their methods on your own table."""
    # JupyterLab brings this optional URI checker, which adds over a second to importing nbformat.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@main.command()
@click.argument("chapters", nargs=-1)
@click.option(
    "--profile", type=click.Choice(["paper", "quick"]), default="paper", show_default=True
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--jobs", type=click.IntRange(1), help="Worker processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Send replicates to this Dask cluster.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="[default: _build/html, or _build/quick]",
)
@click.option(
    "-p",
    "--parameter",
    nargs=2,
    multiple=True,
    metavar="NAME VALUE",
    help="Set a notebook parameter.",
)
@click.option("--url", envvar="LASSOBOOK_URL", help="The site's public address, for citations.")
@click.option(
    "--repository",
    envvar="LASSOBOOK_REPOSITORY",
    help="The repository's address, for source and Binder links.",
)
@click.option(
    "--pdf", is_flag=True, help="Write lassobook.pdf, by default to _build/pdf, and no site."
)
def build(
    chapters: tuple[str, ...], jobs: int | None, output: Path | None,
    parameter: tuple[tuple[str, str], ...], pdf: bool, **options: Any,
) -> None:  # fmt: skip
    """Run the notebooks and build the book.

    Naming CHAPTERS reruns those, and reuses the others' last execution where there is one.
    """
    import yaml

    from .publishing.build import Build
    from .simulation.runner import check_scheduler, workers

    target = output or Path(
        "_build", "pdf" if pdf else "html" if options["profile"] == "paper" else "quick"
    )
    try:
        parameters = {name: yaml.safe_load(value) for name, value in parameter}
    except yaml.YAMLError as error:
        raise click.BadParameter(" ".join(str(error).split()), param_hint="-p") from None
    if parameters.keys() & {"seed", "profile"}:
        raise click.BadParameter("use --seed and --profile for those.", param_hint="-p")
    with _plain_errors():
        if options["scheduler"]:
            check_scheduler(options["scheduler"])
        Build(target, jobs=jobs or workers(), parameters=parameters, **options).run(chapters, pdf)
    click.echo(f"The book is at {target / ('lassobook.pdf' if pdf else 'index.html')}")


@main.command("record-seed")
@click.argument("site", type=click.Path(exists=True, file_okay=False, path_type=Path))
def record_seed(site: Path) -> None:
    """Keep the verdicts of SITE, a build with another seed, to mark the fragile ones."""
    with _plain_errors():
        provenance, claims = (
            json.loads((site / f"{name}.json").read_text()) for name in ("provenance", "claims")
        )
        if (
            any(
                run["parameters"].keys() != {"profile", "seed"}
                for run in provenance["chapters"].values()
            )
            or provenance["profile"] != "paper"
        ):
            raise click.ClickException(f"{site} is not a build at the papers' settings.")
        file = sources.data("other_seeds.json")
        seeds = json.loads(file.read_text()) | {
            str(provenance["seed"]): {claim["id"]: claim["verdict"] for claim in claims}
        }
        file.write_text(json.dumps(seeds, indent=1) + "\n")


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
@click.option("--drop-missing", is_flag=True, help="Drop the rows that lack a number.")
@click.option("--level", type=float, default=0.95, show_default=True, help="Of the intervals.")
@click.option("--resamples", type=int, default=999, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def report(
    table: Path,
    output: Path | None,
    exclude: tuple[str, ...],
    categorical: tuple[str, ...],
    **options: Any,
) -> None:
    """Analyse a CSV, TSV, Excel or Parquet TABLE: report.html, results.csv and report.ipynb."""
    from .publishing.report import write

    for wrong, message in (
        (not table.is_file(), f"There is no file {table}."),
        (not 0 < options["level"] < 1, "--level must be between 0 and 1, such as 0.95."),
        (options["seed"] < 0, "--seed must not be negative."),
        (
            round((options["resamples"] + 1) * (1 - options["level"]), 9) < 2,
            "--resamples is too small for this --level; it needs 2 / (1 - level).",
        ),
    ):
        if wrong:
            raise click.ClickException(message)
    target = output or Path(f"{table.stem}-report")
    with _plain_errors():
        write(table, target, exclude=list(exclude), categorical=list(categorical), **options)
    click.echo(f"The report is at {target / 'report.html'}")
