// Replays a run's clusters in the browser, so that they follow the slider while it is dragged.
// clusters.py draws the parts. The slider's last place is the table that the server drew.
if (!window.posmiReplay) {
  window.posmiReplay = true;
  const SECONDS = 12;
  const LONGEST_FRAME = 0.5;

  const wordLink = (data, word, arrived) => {
    const [shown, whole] = data.words[word];
    const link = document.createElement("a");
    link.href = data.link + encodeURIComponent(whole);
    link.tabIndex = -1;
    link.className = arrived ? "posmi-arrived" : "";
    link.appendChild(document.createElement("bdi")).textContent = shown;
    return link;
  };

  const draw = (replay) => {
    const data = (replay.data ??= JSON.parse(replay.dataset.replay));
    const [, slider, caption] = replay.querySelector(".posmi-player").children;
    const frame = data.frames[slider.value];
    caption.textContent = slider.ariaValueText = frame?.caption ?? "as it stands";
    replay.classList.toggle("posmi-past", Boolean(frame));
    const detail = { run: data.run, step: frame?.step }; // the curves mark it
    window.dispatchEvent(new CustomEvent("posmi-replayed", { detail }));
    if (!frame) return;
    const before = data.frames[slider.value - 1] ?? frame;
    replay.querySelectorAll(".posmi-replayed tr").forEach((row, cluster) => {
      const links = frame.words[cluster].flatMap((word) => [
        wordLink(data, word, !before.words[cluster].includes(word)),
        " ",
      ]);
      row.cells[1].textContent = `${frame.shares[cluster]}%`;
      row.cells[2].replaceChildren(...(links.length ? links : ["–"]));
    });
  };

  const pause = (replay) => {
    clearInterval(replay.timer);
    replay.timer = null;
    replay.querySelector("button").textContent = "Replay";
  };

  const play = (replay) => {
    const [button, slider] = replay.querySelector(".posmi-player").children;
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = "Pause";
    draw(replay);
    const advance = () => {
      slider.stepUp();
      draw(replay);
      if (slider.value === slider.max || !replay.isConnected) pause(replay);
    };
    replay.timer = setInterval(advance, 1000 * Math.min(LONGEST_FRAME, SECONDS / slider.max));
  };

  const replayOf = (event, control) =>
    event.target.matches(`.posmi-player ${control}`) && event.target.closest(".posmi-replay");

  window.addEventListener("input", (event) => {
    const replay = replayOf(event, "input");
    if (!replay) return;
    pause(replay);
    draw(replay);
  });
  window.addEventListener("click", (event) => {
    const replay = replayOf(event, "button");
    if (replay && event.detail < 2) (replay.timer ? pause : play)(replay);
  });
}
