// The pages are complete without this file; it only smooths what htmx does to them.

// Any of our own pages is shown, such as a refused one with its choices. Nothing else replaces the form.
document.addEventListener("htmx:beforeSwap", (event) => {
  const ours = event.detail.xhr.getResponseHeader("X-Eduform") === "page";
  event.detail.shouldSwap = ours;
  event.detail.isError = !ours;
});

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    const message = document.getElementById("offline");
    message.hidden = false;
    message.focus();
  });
}

document.addEventListener("htmx:afterSwap", () => {
  window.scrollTo(0, 0);
  document.querySelector("[autofocus]")?.focus();
});

// Only the page's inside is swapped, and it may have come in another language.
document.addEventListener("htmx:afterSwap", () => {
  const page = document.querySelector(".languages")?.dataset;
  if (!page) return;
  document.documentElement.lang = page.language;
  document.documentElement.dir = page.direction;
  document.getElementById("main").lang = page.interface;
  document.title = page.title;
});

// Writing beside "Other" chooses it.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".other") && target.value) target.previousElementSibling.querySelector("input").checked = true;
});

// The attempt's address is remembered for this tab, and for longer only on a device that the student
// calls their own. The first page then offers it; nobody is ever sent there unasked.
function remember() {
  const round = document.querySelector("[data-round]")?.dataset.round;
  const attempt = location.pathname.match(/^\/a\/[^/]+\//)?.[0];
  if (round && attempt) {
    sessionStorage.setItem(round, attempt);
    if (sessionStorage.getItem("own-device")) localStorage.setItem(round, attempt);
  }
  const finished = document.querySelector("[data-finished]")?.dataset.finished;
  for (const store of finished ? [sessionStorage, localStorage] : []) store.removeItem(finished);
}

function offerToContinue() {
  const offer = document.getElementById("continue");
  if (!offer) return;
  const attempt = sessionStorage.getItem(offer.dataset.for) ?? localStorage.getItem(offer.dataset.for);
  offer.hidden = !attempt;
  offer.querySelector("a").href = attempt;
  const own = document.getElementById("own-device");
  own.closest("label").hidden = false;
  own.form.addEventListener("submit", () => sessionStorage.setItem("own-device", own.checked ? "yes" : ""));
}

// Where storage is blocked, as in some frames, reaching it throws; the resume code still works.
function ifAllowed(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

ifAllowed(remember);
ifAllowed(offerToContinue);
document.addEventListener("htmx:afterSwap", () => ifAllowed(remember));

function offerToPrint() {
  const button = document.getElementById("print");
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

offerToPrint();
document.addEventListener("htmx:afterSwap", offerToPrint);

// A page kept in the browser's memory may be the last student's.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) location.replace(location.href);
});
