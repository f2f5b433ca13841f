addSummary();
for (const list of lists.values()) list.addView();
if (data.timeline?.events) addEvents();
if (data.timeline) addTrends();
if (data.groups) addGroups();
if (data.distribution) addDistribution();
addReview();
addPanel();

let pendingRefresh;

/** A list that is loaded in another tab arrives as thousands of events, so they are taken in together. */
function refresh() {
  clearTimeout(pendingRefresh);
  pendingRefresh = setTimeout(() => {
    decisions.refresh();
    draw();
  }, 30);
}

/** Charts are laid out for the paper's width before the browser takes its picture of the page. */
function setPrinting(value) {
  isPrinting = value;
  document.body.classList.toggle("printing", value);
  draw();
}

addEventListener("popstate", readAddress);
addEventListener("storage", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
addEventListener("resize", draw);
addEventListener("scroll", hideTip);
addEventListener("keydown", pressKey);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
decisions.refresh();
readAddress();
