// A field for a number, which counts once it is complete: on Enter, or when the reader moves on.

import { asTyped, parseNumber } from "./numbers.js";

// In characters. A longer number widens its field.
export const LEAST_FIELD_WIDTH = 8;

/**
 * @typedef {object} FieldActions
 * @property {(value: number) => boolean} allows
 * @property {(value: number) => void} set
 * @property {(direction: number) => void} nudge Takes 1 for the up arrow, and −1 for the down arrow.
 */

export class NumberField {
  /** @param {HTMLInputElement} input @param {string} decimalMark @param {FieldActions} actions */
  constructor(input, decimalMark, actions) {
    this.input = input;
    this.decimalMark = decimalMark;
    this.actions = actions;
    this.isBeingTyped = false;
    this.value = NaN;
    input.addEventListener("input", () => {
      this.isBeingTyped = true;
      input.setAttribute("aria-invalid", String(!actions.allows(parseNumber(input.value))));
    });
    input.addEventListener("blur", () => this.commit());
    // A finger on a panel or a button does not always take the focus.
    addEventListener("pointerdown", (event) => event.target === input || this.commit(), true);
    input.addEventListener("keydown", (event) => {
      const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
      if (event.key === "Escape") this.isBeingTyped = false;
      if (direction !== 0 || event.key === "Enter" || event.key === "Escape") this.commit();
      if (direction === 0) return;
      event.preventDefault();
      actions.nudge(direction);
    });
  }

  /** What cannot be used gives way to the value that is in use. */
  commit() {
    const typed = parseNumber(this.input.value);
    const isUsed = this.isBeingTyped && this.actions.allows(typed);
    this.isBeingTyped = false;
    this.input.removeAttribute("aria-invalid");
    if (isUsed) this.actions.set(typed);
    this.show(isUsed ? typed : this.value);
  }

  /** @param {number} value NaN empties the field. */
  show(value) {
    this.value = value;
    const text = Number.isNaN(value) ? "" : asTyped(value, this.decimalMark);
    if (this.isBeingTyped || this.input.value === text) return;
    this.input.value = text;
    this.input.style.width = `${Math.max(text.length, LEAST_FIELD_WIDTH)}ch`;
  }
}
