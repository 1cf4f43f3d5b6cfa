// Sphinx's search, with a book's order of results and with excerpts that hold the word.
// lassobook/site/search.py puts the ids and the defined terms in the index.

// Sphinx would take a page with only the "fk" of "fk-fig1" for a match. It looks for this name.
function splitQuery(query) {
  const words = query.match(/[\p{Letter}\p{Number}_]+/gu) ?? [];
  const long = words.filter((word) => word.length > 2);
  return long.length ? long : words;
}

// Sphinx scores an entry of the index by the percentage of it that was typed, from half upward.
const WHOLE_ENTRY = 100;
const PART_OF_ENTRY = 50;

// Sphinx finds a heading only if half of it was typed, but a phrase is telling in any heading.
function headingsWith(phrase) {
  const { alltitles, docnames, titles, filenames } = Search._index;
  const fits = (heading) => (phrase.includes(" ") ? heading.includes(phrase) : heading === `the ${phrase}`);
  return Object.entries(alltitles)
    .filter(([heading]) => fits(heading.toLowerCase()))
    .flatMap(([heading, places]) =>
      places
        .filter(([, id]) => id)
        .map(([n, id]) => [docnames[n], `${titles[n]} > ${heading}`, `#${id}`, null, 0, filenames[n]]));
}

// Best first. Ties go by Sphinx's score, and then by the order of the book, chapters first.
function ranked(results, query) {
  const phrase = query.toLowerCase();
  const headings = headingsWith(phrase);
  const contents = [...document.querySelectorAll(".bd-docs-nav a")].map((a) => a.getAttribute("href"));
  const hits = [...headings, ...results]
    .map((result) => {
      const [page, title, anchor, , score, file] = result;
      const place = contents.indexOf(`${page}.html`) + (file.endsWith(".ipynb") ? 0 : contents.length);
      return { result, title, anchor, address: page + anchor, score, place };
    })
    .filter(({ score }) => score < PART_OF_ENTRY || score >= WHOLE_ENTRY) // FK1 is not FK12
    .sort((a, b) => a.place - b.place);
  const firstPage = hits.find(({ anchor }) => !anchor);
  const tiers = [
    (hit) => !hit.anchor && hit.title.toLowerCase() === phrase,
    (hit) => hit.score >= WHOLE_ENTRY, // an id or a definition
    (hit) => hit.title.endsWith(`.${query}`), // a function or a class
    (hit) => headings.includes(hit.result),
    (hit) => hit === firstPage, // a book explains a term where it first uses it
    () => true,
  ];
  const tier = (hit) => tiers.findIndex((holds) => holds(hit));
  return hits
    .sort((a, b) => tier(a) - tier(b) || b.score - a.score)
    .filter((hit, n) => n === hits.findIndex(({ address }) => address === hit.address))
    .map(({ result }) => result);
}

// The text under an anchor or of a whole page: first its prose alone, then with its code.
function textsOf(html, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const part = page.getElementById(anchor.slice(1)) ?? page.querySelector("article.bd-article");
  const textWithout = (selector) => {
    part.querySelectorAll(selector).forEach((element) => element.remove());
    return part.textContent.replace(/\s+/g, " ").trim();
  };
  for (const formula of part.querySelectorAll(".math")) {
    formula.textContent = formula.textContent.replace(/\\[()[\],;!]|\\math\w+|[{}]/g, "").replaceAll("\\", " ").trim();
  }
  const whole = textWithout("script, style, .headerlink");
  return [textWithout(".cell_input, summary, .cite, .exhibit-links, .rerun-links"), whole];
}

// Sphinx looks for the stem, and "penalti" is not in "penalty".
function excerpt(html, query, stems, anchor) {
  const stemmer = new Stemmer();
  const phrase = query.trim().toLowerCase();
  const firstWord = (text, fits) =>
    [...text.matchAll(/[\p{Letter}\p{Number}_]+/gu)].find(([word]) => fits(word))?.index ?? -1;
  const finders = [
    (text) => text.search(new RegExp(`(?<!\\w)${_escapeRegExp(phrase)}`)),
    (text) => firstWord(text, (word) => stems.has(stemmer.stemWord(word))),
    (text) => firstWord(text, (word) => [...stems].some((stem) => word.includes(stem))),
  ];
  const texts = textsOf(html, anchor);
  for (const find of finders) {
    for (const text of texts) {
      const at = find(text.toLowerCase());
      if (at >= 0) return around(text, at);
    }
  }
  return around(texts[0], 0);
}

function around(text, at) {
  const start = at > 100 ? text.lastIndexOf(" ", at - 100) + 1 : 0;
  const end = text.indexOf(" ", at + 140);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

// By capturing, this listener runs before the one with which Sphinx starts the search.
addEventListener("DOMContentLoaded", () => {
  const search = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    Search.makeSearchSummary = (html, stems, anchor) =>
      Object.assign(document.createElement("p"), {
        className: "context",
        textContent: excerpt(html, query, stems, anchor),
      });
    return ranked(search(query, ...terms), query.trim()).reverse(); // Sphinx shows the last first
  };
}, true);
