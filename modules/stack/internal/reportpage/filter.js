"use strict";
// The elements that share a data-site are shown together, if they hold every word that is typed.
// Their data-tags, parted by commas, are the choices of the menu.
// An element with data-sites is shown while one of the sites that it lists is.
(() => {
  const bar = document.getElementById("filter");
  if (!bar) return;
  const [box, menu, tally] = ["input", "select", "output"].map((name) => bar.querySelector(name));
  const textOf = (element) => element.textContent.toLowerCase().replaceAll("\u00a0", " ");
  const holdsAny = (texts, word) => texts.some((text) => text.includes(word));

  const sites = new Map();
  for (const element of document.querySelectorAll("[data-site]")) {
    const site = sites.get(element.dataset.site) ?? { elements: [], texts: [], tags: new Set() };
    site.elements.push(element);
    site.texts.push(textOf(element));
    for (const tag of element.dataset.tags?.split(",") ?? []) site.tags.add(tag);
    sites.set(element.dataset.site, site);
  }
  const shared = [...document.querySelectorAll("[data-sites]")].map((element) => ({
    element,
    sites: element.dataset.sites.split(" ").map((id) => sites.get(id)),
  }));

  const counts = new Map();
  for (const site of sites.values()) site.tags.forEach((tag) => counts.set(tag, (counts.get(tag) ?? 0) + 1));
  for (const [tag, count] of counts) menu.add(new Option(`${tag} (${count})`, tag));

  function apply() {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const site of sites.values()) {
      site.shown = (!menu.value || site.tags.has(menu.value)) && words.every((word) => holdsAny(site.texts, word));
      site.elements.forEach((element) => element.toggleAttribute("hidden", !site.shown));
      if (site.shown) shown++;
    }
    for (const row of shared) row.element.toggleAttribute("hidden", !row.sites.some((site) => site.shown));
    tally.value = `${shown} of ${sites.size} shown`;
  }
  box.addEventListener("input", apply);
  menu.addEventListener("change", apply);
  apply();
  bar.hidden = false;
})();
