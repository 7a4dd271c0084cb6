// Starts the real server and a real browser, and taps as a player does.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const PROJECT = resolve(import.meta.dirname, "../..");
const TARGET = resolve(PROJECT, process.env.CARGO_TARGET_DIR ?? "target");

/** `cargo test` builds this one. */
export const BINARY = process.env.HOUSERULES ?? join(TARGET, "debug/houserules");

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** The server, with a folder of its own for its data and for any rule files. */
export class Server {
  folder = mkdtempSync(join(tmpdir(), "houserules-"));

  /** Runs `serve` with these arguments, and keeps the links that it prints. */
  async start(...args) {
    const port = this.links ? new URL(this.links.host).port : "0";
    const all = ["serve", ...args, "--json", "--port", port, "--data", "data"];
    this.process = spawn(BINARY, all, { cwd: this.folder, stdio: ["ignore", "pipe", "pipe"] });
    let complaints = "";
    this.process.stderr.on("data", (text) => (complaints += text));
    for await (const line of createInterface(this.process.stdout)) {
      this.links = { ...this.links, ...JSON.parse(line) };
      return this;
    }
    throw new Error(`the server did not start: ${complaints}`);
  }

  async kill() {
    if (this.process.kill("SIGKILL")) {
      await once(this.process, "exit");
    }
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

export function launchBrowser() {
  const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found() });
}

/** Opens a link in a browser profile of its own. `page.complaints` gathers whatever goes wrong. */
export async function open(browser, link, options = PHONE) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(String(error)));
  page.on("console", (message) => message.type() === "error" && page.complaints.push(message.text()));
  await page.goto(link);
  if (/\/(seat|watch)\//.test(link)) {
    await connected(page);
  }
  return page;
}

export function connected(page) {
  return page.waitForSelector("body[data-version]");
}

export async function state(link) {
  return (await fetch(`${link}/state`)).json();
}

export async function line(link, text) {
  return (await fetch(`${link}/line`, { method: "POST", body: text })).json();
}

/** The full names of the bundled games. */
export function bundledGames() {
  const listing = execFileSync(BINARY, ["games"], { encoding: "utf8" });
  const names = [...listing.matchAll(/^(\w+\/\S+)/gm)].map(([, name]) => name);
  return names.filter((name) => !name.includes("/house/"));
}
