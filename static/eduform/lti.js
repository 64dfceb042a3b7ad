// Each of these pages also works by its button, or by closing the LMS's dialog.
document.getElementById("return")?.submit();

const close = document.getElementById("close-registration");
if (close) {
  close.hidden = false;
  close.addEventListener("click", () => {
    (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
  });
}
