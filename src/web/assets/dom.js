// Finds the elements that the server has drawn.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) {
    throw new Error(`the page has no #${id}`);
  }
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {(HTMLElement | SVGElement)[]}
 */
export function all(selector, within = document) {
  return /** @type {(HTMLElement | SVGElement)[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * The nearest element round an event's target that fits a selector.
 *
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | SVGElement | null}
 */
export function around(target, selector) {
  const found = target instanceof Element ? target.closest(selector) : null;
  return /** @type {HTMLElement | SVGElement | null} */ (found);
}

/**
 * A selector for an attribute, whatever its value holds.
 *
 * @param {string} name
 * @param {string | number} value
 */
export function having(name, value) {
  return `[${name}="${CSS.escape(String(value))}"]`;
}

/** The width and height of the box in which a piece is drawn, in the units of the board. */
const PIECE_BOX = 100;

/**
 * Where an element is on the screen. For a cell or a piece on the board, that is the box in which a
 * piece is drawn, whatever the shape of the cell or of the piece.
 *
 * @param {Element} element
 */
export function boxOf(element) {
  const placing = element instanceof SVGGElement ? element.getScreenCTM() : null;
  if (!placing) {
    return element.getBoundingClientRect();
  }
  return new DOMRect(placing.e, placing.f, placing.a * PIECE_BOX, placing.d * PIECE_BOX);
}
