// A "Code" link opens the folded cell that it points to.
function openLinkedCode() {
  const anchor = document.getElementById(location.hash.slice(1));
  if (anchor?.classList.contains("code-anchor")) {
    anchor.parentElement.nextElementSibling?.querySelector("details")?.setAttribute("open", "");
  }
}
addEventListener("hashchange", openLinkedCode);
addEventListener("DOMContentLoaded", openLinkedCode);
