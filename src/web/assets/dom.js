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
