// The host's pages and the invitation. Forms are sent from here, so that a refusal loses nothing
// that has been typed.

import { all, around } from "./dom.js";

const REFRESH_MS = 1_500;

/** @param {HTMLFormElement} form */
async function submit(form) {
  const question = form.dataset["confirm"];
  if (form.ariaBusy || (question && !confirm(question))) {
    resetIfInstant(form);
    return;
  }
  form.ariaBusy = "true";
  const answer = await post(form);
  form.ariaBusy = null;
  if (answer?.go) {
    location.assign(answer.go);
    return;
  }
  resetIfInstant(form);
  for (const problem of all(".problem", form)) {
    problem.innerHTML = answer?.message ?? "<p>The server is out of reach. Try again.</p>";
    problem.scrollIntoView({ block: "nearest" });
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<{go?: string, message?: string} | null>}
 */
async function post(form) {
  try {
    // Under the page's own policy, some browsers would leave the request's origin out.
    const response = await fetch(form.action, {
      method: "POST",
      body: bodyOf(form),
      referrerPolicy: "strict-origin",
    });
    return /** @type {{go?: string, message?: string}} */ (await response.json());
  } catch {
    return null;
  }
}

/**
 * A file is sent as it is.
 *
 * @param {HTMLFormElement} form
 */
function bodyOf(form) {
  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (value instanceof File) {
      return value;
    }
    fields.append(name, value);
  }
  return fields;
}

/**
 * A form that is sent as it changes must not show a choice that was not made.
 *
 * @param {HTMLFormElement} form
 */
function resetIfInstant(form) {
  if (form.hasAttribute("data-on-change")) {
    form.reset();
  }
}

function showSeats() {
  const players = document.getElementById("players");
  if (players instanceof HTMLSelectElement) {
    for (const row of all("[data-seat]")) {
      row.toggleAttribute("hidden", Number(row.dataset["seat"]) >= Number(players.value));
    }
  }
}

/**
 * The clipboard is only for pages with TLS. On any other, the link is left selected.
 *
 * @param {Element} button
 */
async function copy(button) {
  const box = button.previousElementSibling;
  if (!(box instanceof HTMLInputElement)) {
    return;
  }
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Now copy it";
  }
}

/**
 * Keeps a part of the page up to date, except while it is being used.
 *
 * @param {HTMLElement | SVGElement} part
 */
function follow(part) {
  let shown = "";
  const refresh = async () => {
    const response = await fetch(part.dataset["refresh"] ?? "").catch(() => null);
    const html = response?.ok ? await response.text() : shown;
    if (html === shown || part.querySelector("select:focus, [aria-busy]")) {
      return;
    }
    const opened = all("details[open]", part).map((details) => details.id);
    part.innerHTML = html;
    shown = html;
    for (const id of opened) {
      document.getElementById(id)?.setAttribute("open", "");
    }
  };
  void refresh();
  setInterval(() => document.hidden || void refresh(), REFRESH_MS);
}

addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) {
    void submit(event.target);
  }
});

addEventListener("change", ({ target }) => {
  showSeats();
  const form = around(target, "form[data-on-change]");
  if (form instanceof HTMLFormElement) {
    void submit(form);
  }
});

addEventListener("click", ({ target }) => {
  const button = around(target, "[data-copy]");
  if (button) {
    void copy(button);
  }
});

addEventListener("pageshow", showSeats);
all("[data-refresh]").forEach(follow);
