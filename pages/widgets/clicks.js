// What only the browser can know about a click. Adding the same listener again has no effect.

// The page may be drawn again between the two clicks of a double click, and the second would then
// press a button that the user has not seen.
window.posmiDropRepeat ??= (click) => {
  if (click.detail > 1 && click.target.closest(".stButton, .stFormSubmitButton")) {
    click.preventDefault();
    click.stopPropagation();
  }
};
window.addEventListener("click", window.posmiDropRepeat, true);
