// Appended to a report by test_html.c: uses the page as a reader would, and posts what it saw to its frame.
addEventListener("load", () => {
  const rows = () => [...document.querySelectorAll("#rows tbody tr")].filter((row) => row.offsetHeight);
  const names = () => rows().map((row) => row.cells[0].textContent);
  const click = (column) => document.querySelectorAll("#rows th button")[column].click();
  const seen = {
    title: document.title,
    scripts: document.scripts.length,
    requests: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    background: getComputedStyle(document.body).backgroundColor,
    graphs: [...document.images].filter((image) => image.naturalWidth).length,
    histograms: [...rows()[0].querySelectorAll("path")].filter((path) => path.getBBox().height).length,
    first: names()[0],
    text: document.body.innerText,
  };
  click(3);
  seen.lowest_ratio = names()[0];
  click(2);
  click(2);
  seen.longest = names()[0];
  seen.last = names().at(-1);
  click(0);
  const filter = document.getElementById("filter");
  filter.value = "FLOAT64 /64";
  filter.dispatchEvent(new Event("input"));
  seen.filtered = names().join();
  filter.value = "";
  document.getElementById("changed").click();
  seen.changed = names().join();
  parent.postMessage(JSON.stringify(seen), "*");
});
