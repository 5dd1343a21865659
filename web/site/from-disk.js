// A browser runs no module in a page that is opened from disk, so this classic script says why.

if (location.protocol === "file:") {
  document.getElementById("no-script").textContent =
    "This needs a web server. In this folder, run “python -m http.server”, " +
    "and then open http://localhost:8000.";
}
