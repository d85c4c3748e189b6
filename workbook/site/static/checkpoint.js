// Checkpoints: show the reason for each picked answer, and every reason once the pick is right.
for (const form of document.querySelectorAll("form.checkpoint")) {
  const answers = [...form.querySelectorAll(".answer")];
  const verdict = form.querySelector(".verdict");
  const showAll = form.querySelector("button[type=button]");
  const picked = (answer) => answer.querySelector("input").checked;
  const right = (answer) => answer.classList.contains("right");
  const reveal = (shown) => answers.forEach((a) => (a.querySelector(".reason").hidden = !shown(a)));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!answers.some(picked)) {
      verdict.textContent = "Pick an answer first.";
      return;
    }
    const solved = answers.every((a) => picked(a) === right(a));
    form.dispatchEvent(new CustomEvent("answered", { detail: solved }));
    reveal((a) => solved || picked(a));
    showAll.hidden = solved;
    if (solved) verdict.textContent = "That's right.";
    else if (answers.some((a) => picked(a) && !right(a))) verdict.textContent = "Not quite. Read why, and try again.";
    else verdict.textContent = "Right so far, but there is more to pick.";
  });
  form.addEventListener("change", () => (verdict.textContent = ""));
  showAll.addEventListener("click", () => reveal(() => true));
}

// A page with a <div class="first-tries"> says there which of its checkpoints were missed at the first try.
if (document.querySelector(".first-tries")) {
  const forms = [...document.querySelectorAll("form.checkpoint")];
  const kept = memory("first-tries");
  let tries = kept.read() ?? {};

  function report() {
    const list = (outcome) =>
      forms.flatMap((form, n) => (tries[form.id] === outcome ? `<a href="#${form.id}">question ${n + 1}</a>` : []));
    const [right, missed, left] = [true, false, undefined].map(list);
    const lines = [`<b>Right at the first try: ${right.length} of ${forms.length}.</b>`];
    if (missed.length) lines.push(`Missed at first: ${missed.join(", ")}.`);
    if (left.length) lines.push(`Not answered yet: ${left.join(", ")}.`);
    const text = left.length < forms.length ? lines.join("<br>") : "Your result will show here as you answer.";
    for (const box of document.querySelectorAll(".first-tries p")) box.innerHTML = text;
  }

  for (const box of document.querySelectorAll(".first-tries")) {
    box.innerHTML = "<p></p><button>Start again</button>";
    box.lastChild.addEventListener("click", () => {
      kept.write((tries = {}));
      for (const form of forms) {
        form.reset();
        form.querySelector(".verdict").textContent = "";
        form.querySelectorAll(".reason, button[type=button]").forEach((part) => (part.hidden = true));
      }
      report();
      forms[0].querySelector("input").focus();
    });
  }
  for (const form of forms) {
    form.addEventListener("answered", ({ detail }) => {
      tries[form.id] ??= detail;
      kept.write(tries);
      report();
    });
  }
  report();
}
