// What the browser remembers. Where it may not, things last until the page is closed.

const unsaved = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(`bratec ${name}`);
  } catch {
    return null;
  }
}

/** @type {(name: string, value: string) => void} */
export function keep(name, value) {
  try {
    localStorage.setItem(`bratec ${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}
