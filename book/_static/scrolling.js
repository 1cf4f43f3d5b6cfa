// Mark the boxes that are wider than their room, so that book.css can show that they scroll.
const SCROLLERS = ".math, pre, .pst-scrollable-table-container, .cell_output .output, .enlarged div, .explorer-values";

function markScrollers(boxes = document.querySelectorAll(SCROLLERS)) {
  // All are measured before any is changed, so that the page is laid out once.
  const measured = [...boxes].map((box) => [box, box.scrollWidth - box.clientWidth, box.scrollLeft]);
  for (const [box, hidden, passed] of measured) {
    box.classList.toggle("scrolls", hidden > 1);
    box.classList.toggle("at-end", passed > 0 && passed >= hidden - 1);
  }
}

addEventListener("DOMContentLoaded", () => {
  const markSoon = () => requestAnimationFrame(() => markScrollers());
  new ResizeObserver(markSoon).observe(document.querySelector("main"));
  addEventListener("toggle", markSoon, true);
  document.fonts.addEventListener("loadingdone", markSoon);
  window.MathJax?.startup?.promise?.then(markSoon);
  addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && markScrollers([target]), true);
});
