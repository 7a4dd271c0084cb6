// Starts the real server and a real browser for a test, and clears them away after it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { noteClicks, noteReplies } from "./tapping.js";

const PROJECT = resolve(import.meta.dirname, "../..");
const TARGET = resolve(PROJECT, process.env.CARGO_TARGET_DIR ?? "target");

/** `cargo test` builds this one. */
const BINARY = process.env.HOUSERULES ?? join(TARGET, "debug/houserules");

/** Only a test that is failing waits this long for anything. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const SCREENS = [PHONE, DESKTOP];

/** Both save time. Each new window would otherwise load two pages for its address bar. */
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
];

/** The tests of one file share a browser, and each visitor has a profile of their own in it. */
let launched;

after(async () => (await launched)?.close());

function browser() {
  launched ??= chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  return launched;
}

function chromiumPath() {
  const options = { encoding: "utf8" };
  return process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], options).trim();
}

/** The server, with a folder of its own for its data and for any rule files. */
export class Server {
  folder = mkdtempSync(join(tmpdir(), "houserules-"));
  #process;
  #contexts = [];
  #complaints = [];
  #expected = [];

  /** The test fails if any page has logged an error, as it does for a breach of its policy. */
  constructor(test) {
    test.after(async () => {
      const isExpected = (text) => this.#expected.some((pattern) => pattern.test(text));
      const complaints = this.#complaints.filter((text) => !isExpected(text));
      await this.#close();
      assert.deepEqual(complaints, []);
    });
  }

  /** Runs `serve`, and keeps the links that it prints. A second start has the same port. */
  async start(...args) {
    const port = this.links ? new URL(this.links.host).port : "0";
    const all = ["serve", ...args, "--json", "--port", port, "--data", "data"];
    this.#process = spawn(BINARY, all, { cwd: this.folder, stdio: ["ignore", "pipe", "pipe"] });
    let errors = "";
    this.#process.stderr.on("data", (text) => (errors += text));
    for await (const line of createInterface(this.#process.stdout)) {
      this.links = { ...this.links, ...JSON.parse(line) };
      return this;
    }
    await finished(this.#process.stderr);
    throw new Error(`the server did not start: ${errors}`);
  }

  /** Opens a table with seed 1, whose bots never pause, unless the options say otherwise. */
  startGame(game, ...options) {
    const seed = options.includes("--seed") ? [] : ["--seed", "1"];
    const pace = options.includes("--pace") ? [] : ["--pace", "0"];
    return this.start(game, ...pace, ...seed, ...options);
  }

  async kill() {
    if (this.#process?.kill("SIGKILL")) {
      await once(this.#process, "exit");
    }
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** Lets pages log errors that the test brings about. */
  expectErrors(pattern) {
    this.#expected.push(pattern);
  }

  /** A blank page in a new profile. */
  async newPage(screen = PHONE) {
    const context = await (await browser()).newContext(screen);
    this.#contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.#complaints.push(String(error.error())));
    context.on("console", (message) => {
      if (message.type() === "error") {
        this.#complaints.push(message.text());
      }
    });
    await context.addInitScript(noteClicks, Boolean(screen.hasTouch));
    await context.addInitScript(noteReplies);
    return context.newPage();
  }

  async open(link, screen = PHONE) {
    return visit(await this.newPage(screen), link);
  }

  /** Runs a command that takes `--html`, and opens the page that it writes. */
  async openSheet(args, screen = PHONE) {
    execFileSync(BINARY, [...args, "--html", "sheet.html"], { cwd: this.folder });
    const page = await this.newPage(screen);
    await page.goto(pathToFileURL(join(this.folder, "sheet.html")).href);
    return page;
  }

  /** Opens the seat of the only person at the table. */
  openSeat(screen = PHONE) {
    const [link, ...others] = Object.values(this.links.seats);
    assert.deepEqual(others, []);
    return this.open(link, screen);
  }

  async #close() {
    for (const context of this.#contexts) {
      await context.close();
    }
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** Starts a server with one table. */
export function serve(test, game, ...options) {
  return new Server(test).startGame(game, ...options);
}

/** The page of the first seat, at a table for some rules. */
export async function sitAtRules(test, screen, rules) {
  const server = new Server(test);
  server.write("mine.rules", rules);
  await server.startGame("mine.rules");
  return server.openSeat(screen);
}

/** The page of the seat on turn, at a table where nobody else ever moves. */
export async function sitAlone(test, screen, game, ...options) {
  const server = await serve(test, game, "--humans", "all", ...options);
  const { turn } = await state(server.links.watch);
  return server.open(server.links.seats[turn], screen);
}

export async function visit(page, link) {
  await page.goto(link);
  if (/\/(seat|watch)\//.test(link)) {
    await connected(page);
  }
  return page;
}

export function connected(page) {
  return page.locator("body[data-version]").waitFor();
}

/** The table as a link's holder may know it. */
export async function state(link) {
  const response = await fetch(`${link}/state`);
  return response.json();
}

/** Plays for a seat that has no page. */
export async function line(link, text) {
  const response = await fetch(`${link}/line`, { method: "POST", body: text });
  const answer = await response.json();
  assert.ok(answer.ok, `${text} was refused`);
}

/** The full names of the bundled games. */
export function bundledGames() {
  const listing = execFileSync(BINARY, ["games"], { encoding: "utf8" });
  const names = [...listing.matchAll(/^(\w+\/\S+)/gm)].map(([, name]) => name);
  return names.filter((name) => !name.includes("/house/"));
}
