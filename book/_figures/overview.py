"""The front page's figure: six findings, each from the numbers of a figure in its chapter."""

from lassobook.publishing import figures

WIDTHS = [10, 50, 300, 2000]
SNRS = [0.5, 1, 2, 5]
HOUSING = "design == 'Housing' and errors == 'skewed'"
BESIDE = {"textcoords": "offset points", "va": "center", "fontsize": 7.5, "linespacing": 0.9}
NUDGES = {
    ("LassoOLS", "percentile"): -3,
    ("Lasso", "basic"): 3,
    ("LassoOLS", "basic"): -5,
}  # points


def limit_law(ax, numbers):
    table = numbers("x-limit").query("n == 2000 and step == 2")
    styles = {
        "Independent": {"color": figures.BLACK, "marker": "o"},
        "AR(1) 0.5": {"color": figures.SKY, "marker": "s"},
        "Equal 0.5": {"color": figures.ORANGE, "marker": "v", "linestyle": "--"},
    }
    table = table[table["design"].isin(styles)]
    for design, rows in table.groupby("design", sort=False):
        figures.lines(ax, rows, "p", "KS distance", label=design, **styles[design])
    ax.set(xscale="log", xlabel="Columns p", ylabel="KS distance of $T_2$")
    ax.set_ylim(0, 1.4 * ax.get_ylim()[1])  # with room for the legend
    figures.ticks(ax, WIDTHS)
    ax.legend(loc="upper center", ncols=2, columnspacing=1)
    return table


def power(ax, numbers):
    table = numbers("fk-fig4").query("signals == 2 and design == 'orthogonal'")
    names = {"RSS drop": "Drop in RSS", "Covariance, simulated": "Covariance test"}
    table = table[table["test"].isin(names)]
    for (test, name), colour in zip(names.items(), [figures.PURPLE, figures.BLACK], strict=True):
        figures.lines(ax, table[table["test"] == test], "theta", "power", label=name, color=colour)
    ax.set(xlabel="Size of two equal signals", ylabel="Power", ylim=(0, 1.03))
    ax.legend()
    return table


def coverage(ax, numbers):
    table = numbers("ly-coverage-grid").query(f"{HOUSING} and group == 'small'")
    table = table.query("estimator != 'De-biased' or interval == 'basic'").copy()
    table.loc[table["estimator"] == "De-biased", "interval"] = "studentised"
    for (method, interval), rows in table.groupby(["estimator", "interval"], sort=False):
        dashes = "--" if interval == "percentile" else "-"
        figures.lines(ax, rows, "snr", "coverage", label=method, linestyle=dashes)
        name = method if interval == "studentised" else f"{method},\n{interval}"
        end = rows[["snr", "coverage"]].iloc[-1].tolist()
        ax.annotate(name, end, (6, NUDGES.get((method, interval), 0)), **BESIDE)
    ax.hlines(0.95, SNRS[0], SNRS[-1], color="0.4", linestyle=":", linewidth=1)
    ax.set(ylabel="Coverage of small signals", xlim=(0.44, 13), ylim=(0, 1.03))
    return table


def squared_error(ax, numbers):
    table = numbers("ly-totals").query(f"{HOUSING} and part == 'MSE'")
    figures.lines(ax, table, "snr", "total", by="estimator")
    ax.set(yscale="log", ylabel="Total MSE", ylim=(None, 12))
    ax.legend(loc="upper right")
    return table


def ranking(ax, numbers):
    methods = ["Lasso", "LassoOLS", "De-biased"]
    table = numbers("x-entry").query("design == 'Housing'")
    table = table[table["ranking"].isin(methods)]
    figures.lines(ax, table, "snr", "Mean ReDiscovery", by="ranking")
    ax.set(ylabel="Mean ReDiscovery", ylim=(0, None))
    ax.legend(loc="lower right")
    return table


def real_designs(ax, numbers):
    table = numbers("real-validity").query("measure == 'Coverage of signals'")
    table = table[table["method"].isin(["Published", "Default"])]
    for method, rows in table.groupby("method", sort=False):
        colour, marker = figures.METHODS[method]
        style = {"color": colour, "marker": marker, "linestyle": "", "elinewidth": 0.8}
        bars = 2 * rows["estimate s.e."]
        ax.errorbar(rows["estimate"], rows["design"], xerr=bars, label=method, **style)
    ax.axvline(0.95, color="0.4", linestyle=":", linewidth=1)
    ax.set(xlabel="Coverage of signals", xlim=(0, 1.03))
    ax.invert_yaxis()
    ax.legend(loc="upper left", frameon=True)
    return table


PANELS = {
    "a": ("Equal correlation defeats the limit law", limit_law),
    "b": ("Equal signals cost the test power", power),
    "c": ("Of three methods, only de-biasing covers", coverage),
    "d": ("It pays for that in squared error", squared_error),
    "e": ("At our tuning, it ranks worst", ranking),
    "f": ("On real designs it too can fail", real_designs),
}


def draw(numbers):
    """`numbers` gives the table of a figure, by its id."""
    figure, axes = figures.panels(3, 2, height=2.3)
    figure.get_layout_engine().set(hspace=0.07)
    drawn = {}
    for ax, (letter, (title, panel)) in zip(axes.flat, PANELS.items(), strict=True):
        drawn[letter] = panel(ax, numbers)
        ax.set_title(f"{letter}. {title}", loc="left", fontweight="bold", fontsize=9)
        if "snr" in drawn[letter]:
            ax.set(xscale="log", xlabel="Signal-to-noise ratio")
            figures.ticks(ax, SNRS)
    return figures.Drawing(
        figure,
        caption="""The book's main findings. (a) The distance of the second covariance statistic
        from its limit, with 2000 rows, from Figure x-limit. (b) Power on an orthogonal design, from
        Figure fk-fig4. (c to e) Three methods on the housing stand-in, with a truth that is a lasso
        fit, from Figure ly-coverage-grid, Figure ly-totals and Figure x-entry. (f) The
        published de-biased lasso and the library's default, from Figure real-validity. Dotted lines
        are 95%, and bars are two standard errors.""",
        alt="""Six panels. The second statistic nears its limit with more columns, except under
        equal correlation. The covariance test has less power than the drop in RSS. The de-biased
        lasso has the best coverage, the largest error and the worst ranking of three methods. On
        real designs its coverage can fall far below 95%, where the library's default stays near
        it.""",
        data=figures.by_panel(drawn),
    )
