// The steps on the host's pages and the invitation that several tests take.

import { connected } from "./harness.js";
import { sees } from "./seeing.js";
import { button, tap, type } from "./tapping.js";

/** A guest opens the invitation, gives a name, and takes the first empty seat. */
export async function join(server, name, screen, invitation = server.links.invitation) {
  const page = await server.open(invitation, screen);
  await type(page.getByLabel("Your name"), name);
  await tap(button(page, "Sit down"));
  await connected(page);
  return page;
}

/** The host's page for the newest table. It says yes to whatever asks first. */
export async function openHosting(server, screen) {
  const page = await server.open(server.links.host, screen);
  page.on("dialog", (dialog) => dialog.accept());
  await tap(page.locator(".table-list a"));
  await sees(page, "h2", "Seats");
  await page.waitForLoadState("networkidle");
  return page;
}

export function seatRow(hosting, title) {
  return hosting.locator(".seat-row", { has: hosting.getByText(title, { exact: true }) });
}

export async function giveToBot(hosting, title) {
  await seatRow(hosting, title).locator("select").selectOption("1");
  await seatRow(hosting, title).getByText("A bot", { exact: true }).waitFor();
}
