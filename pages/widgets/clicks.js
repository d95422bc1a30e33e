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

// plotly would take a finger on a matrix for a drag, and so keep it from scrolling. A tap still
// reaches it, as a click.
window.posmiLetScroll ??= (touch) => {
  if (touch.target.closest("[class*=st-key-scrolling-]")) touch.stopPropagation();
};
window.addEventListener("touchstart", window.posmiLetScroll, { capture: true, passive: true });
