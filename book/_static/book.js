// A "Code" link opens the folded cell that it points to.
function openCode(hash) {
  const anchor = document.getElementById(hash.slice(1));
  if (anchor?.classList.contains("code-anchor")) {
    anchor.parentElement.nextElementSibling?.querySelector("details")?.setAttribute("open", "");
  }
}
addEventListener("hashchange", () => openCode(location.hash));
addEventListener("DOMContentLoaded", () => openCode(location.hash));

addEventListener("click", ({ target }) => {
  const link = target.closest("a[href]");
  if (!link) return;
  openCode(link.hash); // a second click changes no hash
  link.closest("dialog")?.close(); // the theme leaves its drawers open over the section
});

// A figure opens over the page. Its link leads to the bare file, which a phone shrinks to fit.
function enlarge(image) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "enlarged";
  dialog.ariaLabel = "Enlarged figure";
  dialog.innerHTML = '<button class="btn btn-primary">Close</button><div tabindex="0"><img></div>';
  const copy = dialog.querySelector("img");
  Object.assign(copy, { src: image.src, alt: image.alt, onload: () => markScrollers() });
  dialog.onclick = () => dialog.close();
  dialog.onkeydown = (event) => event.stopPropagation(); // Sphinx takes Escape and the arrows
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

addEventListener("click", (event) => {
  const figure = event.target.closest("figure a.image-reference");
  if (!figure || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  enlarge(figure.querySelector("img"));
});
