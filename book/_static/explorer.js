// Turns a figure that comes with a tidy table into a view that the reader picks (see explorers.py).
(() => {
  const ALL = "Each, as a line";

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // A value and its standard error, to the last digit that the error shows.
  function withError(value, error) {
    if (!(error > 0)) return `${+value.toPrecision(3)} (0)`;
    const [leading, place] = error.toExponential(1).split("e");
    const decimals = Math.max((leading < 3 ? 1 : 0) - place, 0);
    return `${value.toFixed(decimals)}\u00a0(${error.toFixed(decimals)})`;
  }

  class Explorer {
    constructor(data) {
      Object.assign(this, data);
      this.error = `${this.value} s.e.`;
      this.records = this.rows.map((row) => Object.fromEntries(this.header.map((name, j) => [name, row[j]])));
      this.restore(new URLSearchParams(location.search));
      this.build(document.getElementById(this.id));
      this.update();
      const themed = new MutationObserver(() => this.draw());
      themed.observe(document.documentElement, { attributeFilter: ["data-theme"] });
      new ResizeObserver(() => this.width !== this.chart.clientWidth && this.draw()).observe(this.chart);
    }

    valuesOf(name, records = this.records) {
      return [...new Set(records.map((record) => record[name]))];
    }

    // Anything in a link that is not one of the choices is ignored.
    restore(query) {
      this.picks = {};
      for (const name of this.header.filter((name) => name in this.choices)) {
        const wanted = query.get(name);
        this.picks[name] = this.valuesOf(name).includes(wanted) ? wanted : String(this.choices[name]);
      }
      const compare = query.get("compare");
      if (Object.hasOwn(this.picks, compare) && compare !== this.measure) this.compare = compare;
    }

    get shown() {
      const fixed = Object.entries(this.picks).filter(([name]) => name !== this.compare);
      return this.records.filter((record) => fixed.every(([name, pick]) => record[name] === pick));
    }

    get measured() {
      return this.measure ? this.picks[this.measure] : this.value;
    }

    get link() {
      const address = new URL(location.href);
      address.search = new URLSearchParams({ ...this.picks, compare: this.compare });
      address.hash = this.id;
      return address.href;
    }

    build(figure) {
      const controls = element("div", { className: "explorer-controls" });
      const add = (name, label, options, onchange) => {
        const select = element("select", { name, id: `${this.id}-${name}`, onchange });
        select.append(...options.map((option) => new Option(option)));
        controls.append(element("div", {}, element("label", { htmlFor: select.id }, label), select));
        return select;
      };
      const comparable = Object.keys(this.picks).filter((name) => name !== this.measure);
      add("compare", "A line for each", comparable, ({ target }) => {
        this.compare = target.value;
        this.update();
      }).value = this.compare;
      this.selects = Object.keys(this.picks).map((name) =>
        add(name, name, [], ({ target }) => {
          this.picks[name] = target.value;
          this.update();
        }),
      );

      this.chart = element("div", { className: "explorer-chart" });
      this.table = element("table", { className: "table" });
      this.status = element("span", { role: "status" });
      const button = (text, onclick) => element("button", { type: "button", onclick }, text);
      const actions = element(
        "p",
        { className: "explorer-actions" },
        button("Download these values", () => this.download()),
        button("Copy a link to this view", () => this.copyLink()),
        this.status,
      );
      const values = element("div", { className: "explorer-values", tabIndex: 0 }, this.table);
      figure.classList.add("explored");
      figure.prepend(element("div", { className: "explorer" }, controls, this.chart, values, actions));
    }

    update() {
      for (const select of this.selects) {
        const options = select.name === this.compare ? [ALL] : this.valuesOf(select.name);
        if (select.length !== options.length) select.replaceChildren(...options.map((text) => new Option(text)));
        select.disabled = select.name === this.compare;
        select.value = select.disabled ? ALL : this.picks[select.name];
      }
      this.status.textContent = "";
      this.tabulate();
      this.draw();
    }

    tabulate() {
      const shown = this.shown;
      const series = this.valuesOf(this.compare, shown);
      const heading = (scope, text) => element("th", { scope }, text);
      const rows = this.valuesOf(this.x, shown).map((x) => {
        const cells = series.map((one) => {
          const record = shown.find((each) => each[this.x] === x && each[this.compare] === one);
          return element("td", {}, withError(+record[this.value], +record[this.error]));
        });
        return element("tr", {}, heading("row", x), ...cells);
      });
      const names = series.map((one) => heading("col", isNaN(one) ? one : `${this.compare} = ${one}`));
      this.table.replaceChildren(
        element("caption", {}, "Monte Carlo standard errors are in brackets."),
        element("thead", {}, element("tr", {}, heading("col", this.x), ...names)),
        element("tbody", {}, ...rows),
      );
      window.markScrollers?.();
    }

    // One at a time, so that an earlier view cannot finish after a later one.
    draw() {
      this.drawn = Promise.resolve(this.drawn).then(async () => {
        this.view?.finalize();
        this.width = this.chart.clientWidth;
        this.view = await vegaEmbed(this.chart, this.specification(), { actions: false, renderer: "svg" });
      });
    }

    specification() {
      const ink = getComputedStyle(this.table).color;
      const series = this.valuesOf(this.compare);
      const values = this.shown.map((record) => {
        const [x, y, error] = [this.x, this.value, this.error].map((name) => +record[name]);
        return { series: record[this.compare], x, y, error, low: y - 2 * error, high: y + 2 * error };
      });
      const ticks = this.log_x ? { values: this.valuesOf(this.x).map(Number), format: "~g" } : {};
      const scale = this.log_x ? { type: "log", nice: false, padding: 14 } : {};
      const x = { field: "x", type: "quantitative", title: this.x, scale, axis: ticks };
      const y = (field) => ({ field, type: "quantitative", title: this.measured });
      const range = series.map((one, k) => this.colours[one] ?? this.palette[k % this.palette.length]);
      const bySeries = { field: "series", type: "nominal", title: this.compare };
      const color = { ...bySeries, scale: { domain: series, range } };
      const shape = { ...bySeries, scale: { domain: series } };
      const tooltip = [bySeries, { field: "x", title: this.x }, y("y"), { field: "error", title: "s.e." }];
      const layer = [
        { mark: "rule", encoding: { x, y: y("low"), y2: { field: "high" }, color } },
        { mark: "line", encoding: { x, y: y("y"), color } },
        { mark: { type: "point", filled: true, opacity: 1, size: 45 }, encoding: { x, y: y("y"), color, shape, tooltip } },
      ];
      if (this.diagonal) {
        layer.unshift({ mark: { type: "line", color: ink, strokeDash: [2, 3], strokeWidth: 1 }, encoding: { x, y: y("x") } });
      }
      const text = { labelColor: ink, titleColor: ink, labelFontSize: 12, titleFontSize: 12, titleFontWeight: "normal" };
      const config = {
        background: null,
        view: { stroke: null },
        axis: { ...text, domainColor: ink, tickColor: ink, gridColor: ink, gridOpacity: 0.12 },
        legend: { ...text, orient: "top", columns: this.width > 500 ? 6 : 3 },
      };
      const description = `${this.measured} against ${this.x}. The table below has the values.`;
      const autosize = { type: "fit-x", contains: "padding" };
      return { description, data: { values }, width: this.width, height: 280, autosize, layer, config };
    }

    download() {
      const quoted = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const rows = [this.header, ...this.shown.map((record) => this.header.map((name) => record[name]))];
      const text = rows.map((row) => `${row.map(quoted).join(",")}\n`).join("");
      const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
      element("a", { href, download: `${this.id}-view.csv` }).click();
    }

    async copyLink() {
      history.replaceState(null, "", this.link);
      try {
        await navigator.clipboard.writeText(this.link);
        this.status.textContent = "Copied.";
      } catch {
        this.status.textContent = "The link is in the address bar.";
      }
    }
  }

  addEventListener("DOMContentLoaded", () => {
    for (const data of document.querySelectorAll("script.explorer-data")) new Explorer(JSON.parse(data.textContent));
  });
})();
