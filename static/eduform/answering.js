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

// The second click of a double click would land on the next page, and skip its questions.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// A page kept in the browser's memory may be the last student's.
window.addEventListener("pageshow", (event) => {
  if (event.persisted) location.replace(location.href);
});
