// The pages are complete without this file; it only offers the browser's time zone instead of UTC.
{
  const select = document.querySelector("[data-guess-zone]");
  const zoneOf = (timeZone) => {
    try {
      return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    } catch {
      return null;
    }
  };
  const here = zoneOf(undefined);
  const names = Array.from(select?.options ?? [], (option) => option.value);
  // A browser may know a zone by an older name than the server does, such as Asia/Calcutta.
  const match = names.includes(here) ? here : names.find((name) => zoneOf(name) === here);
  if (match) select.value = match;
  for (const link of document.querySelectorAll("a[data-send-zone]")) {
    const url = new URL(link.href);
    url.searchParams.set("zone", match ?? here ?? "");
    link.href = url;
  }
}
