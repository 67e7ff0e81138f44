/** Finds, makes and updates elements. Strings always become text, never markup. */

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * Gives an element these children by changing only what differs, so that focus, selections and
 * animations survive.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function patchChildren(parent, children) {
  const present = [...parent.childNodes];
  children.forEach((child, index) => {
    if (index < present.length) {
      patch(present[index], child);
    } else {
      parent.append(child);
    }
  });
  present.slice(children.length).forEach((surplus) => surplus.remove());
}

/**
 * @param {ChildNode} node
 * @param {Node} model
 */
export function patch(node, model) {
  if (node.isEqualNode(model)) {
    return;
  }
  const areElements = node instanceof Element && model instanceof Element;
  if (!areElements || node.tagName !== model.tagName || node.id !== model.id) {
    node.replaceWith(model);
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    if (value === null) {
      node.removeAttribute(name);
    } else if (value !== node.getAttribute(name)) {
      node.setAttribute(name, value);
    }
  }
  patchChildren(node, [...model.childNodes]);
}
