// Keeps a page connected to its table. Each new connection is sent the whole table again.

/** @import { Command, Reply, Tidings } from "./messages.js" */

const HEARTBEAT = "ping";
const HEARTBEAT_MS = 10_000;
/** How long the server has to answer a heartbeat, or to let a connection in. */
const PATIENCE_MS = 4_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3_000;

/** @typedef {"connected" | "lost" | "gone"} Status */

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {((reply: Reply | null) => void)[]} The commands that wait for replies, oldest first. */
  #waiting = [];
  #retryMs = FIRST_RETRY_MS;
  #deadline = 0;
  #retry = 0;
  #isGone = false;
  #link = location.pathname.replace(/\/$/, "");
  #onTidings;
  #onStatus;

  /**
   * @param {(tidings: Tidings) => void} onTidings
   * @param {(status: Status) => void} onStatus
   */
  constructor(onTidings, onStatus) {
    this.#onTidings = onTidings;
    this.#onStatus = onStatus;
    this.#connect();
    setInterval(() => this.#check(), HEARTBEAT_MS);
    // A phone that has slept still believes that its socket is open.
    document.addEventListener("visibilitychange", () => this.#check());
    addEventListener("online", () => this.#check());
    addEventListener("pageshow", () => this.#check());
  }

  /**
   * Sends a command. It is never sent twice: if the connection is lost there is no reply, and the
   * table itself then shows whether it was done.
   *
   * @param {Command} command
   * @returns {Promise<Reply | null>}
   */
  send(command) {
    this.#check();
    const socket = this.#socket;
    const text = JSON.stringify(command);
    if (socket?.readyState === WebSocket.OPEN) {
      socket.send(text);
    } else if (socket?.readyState === WebSocket.CONNECTING) {
      socket.addEventListener("open", () => socket.send(text));
    } else {
      return Promise.resolve(null);
    }
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #connect() {
    clearTimeout(this.#retry);
    const scheme = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = new WebSocket(`${scheme}//${location.host}${this.#link}/socket`);
    socket.onmessage = (event) => this.#receive(String(event.data));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#expectWord(2 * PATIENCE_MS);
  }

  #check() {
    if (this.#isGone || document.hidden) {
      return;
    }
    if (!this.#socket) {
      this.#connect();
    } else if (this.#socket.readyState === WebSocket.OPEN && !this.#deadline) {
      this.#socket.send(HEARTBEAT);
      this.#expectWord(PATIENCE_MS);
    }
  }

  /** @param {number} withinMs */
  #expectWord(withinMs) {
    this.#deadline = setTimeout(() => this.#lose(), withinMs);
  }

  #stopExpecting() {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
  }

  /** @param {string} text */
  #receive(text) {
    this.#stopExpecting();
    if (text === HEARTBEAT) {
      return;
    }
    const message = /** @type {Tidings | Reply} */ (JSON.parse(text));
    if ("ok" in message) {
      this.#waiting.shift()?.(message);
      return;
    }
    if ("version" in message) {
      this.#retryMs = FIRST_RETRY_MS;
      this.#onStatus("connected");
    }
    this.#onTidings(message);
  }

  #lose() {
    this.#stopExpecting();
    if (this.#socket) {
      this.#socket.onmessage = null;
      this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const resolve of this.#waiting.splice(0)) {
      resolve(null);
    }
    if (this.#isGone) {
      return;
    }
    this.#onStatus("lost");
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    void this.#checkLink();
  }

  /** A socket cannot say why it was refused, so this asks whether the link still holds. */
  async #checkLink() {
    const response = await fetch(`${this.#link}/state`).catch(() => null);
    if (response?.status === 404) {
      this.#isGone = true;
      clearTimeout(this.#retry);
      this.#onStatus("gone");
    }
  }
}
