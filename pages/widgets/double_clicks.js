// The page may be drawn again between the two clicks of a double click, and the second would then
// press a button that the user has not seen. Adding the same listener again has no effect.
window.posmiDropRepeats ??= (click) => {
  if (click.detail > 1 && click.target.closest(".stButton, .stFormSubmitButton")) {
    click.preventDefault();
    click.stopPropagation();
  }
};
window.addEventListener("click", window.posmiDropRepeats, true);
