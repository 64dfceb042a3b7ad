// Dragging, and keeping the focus across swaps. The editor's buttons do all of it without this file.

function restoreFocus() {
  const wanted = CSS.escape(document.getElementById("editor").dataset.focus);
  document.querySelector(`[autofocus], [data-name="${wanted}"], [name=move][value="${wanted}"]`)?.focus();
}
restoreFocus();
document.addEventListener("htmx:afterSettle", restoreFocus);

// A reply that is not the editor, such as the sign-in page, would wipe what was typed.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.serverResponse.includes('id="editor"')) return;
  event.detail.shouldSwap = false;
  event.detail.isError = true;
});
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    const message = document.getElementById("offline");
    message.hidden = false;
    message.focus();
  });
}

let dragged = null;
let target = null;

function aimAt(element) {
  target?.classList.remove("drop-here");
  target = element;
  target?.classList.add("drop-here");
}

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".grip")?.closest(".item");
  if (!dragged) return;
  event.dataTransfer.setData("text/plain", dragged.dataset.question);
  event.dataTransfer.setDragImage(dragged, 0, 20);
  dragged.classList.add("dragged");
});

document.addEventListener("dragover", (event) => {
  const row = dragged && event.target.closest?.("[data-question]");
  if (!row) return;
  event.preventDefault();
  const { top, height } = row.getBoundingClientRect();
  const below = row.matches(".item") && event.clientY > top + height / 2;
  aimAt(below ? (row.nextElementSibling ?? row.closest("[data-part]").querySelector(".actions")) : row);
});

document.addEventListener("drop", (event) => {
  if (!dragged || !target) return;
  event.preventDefault();
  const button = document.getElementById("drop");
  button.value = ["drop", dragged.dataset.question, target.closest("[data-part]").dataset.part, target.dataset.question].join(" ");
  button.click();
});

document.addEventListener("dragend", () => {
  dragged?.classList.remove("dragged");
  dragged = null;
  aimAt(null);
});
