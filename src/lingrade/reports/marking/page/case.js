// The screen for something that needs a person and is no mark. It is decided on the server, or not at all.

function showCase(waiting, walk) {
  const choices = h("div");
  const decide = (decision) => {
    waiting.problem = "";
    visits.length = 0; // a decision is not undone here, and `z` must not seem to do so
    source.decide(waiting, decision);
    walk.advance();
  };
  const askNumber = (effect) => {
    const input = h("input", { inputmode: "decimal", autofocus: true, autocomplete: "off" });
    openForm(waiting.title, field(effect, input), () =>
      typedNumber(input.value) >= 0 ? void decide(`${typedNumber(input.value)}`) : "Give a number, 0 or more.",
    );
  };
  const choice = ([word, effect], place) => {
    const run = () => (word === "N" ? askNumber(effect) : decide(word));
    return action(place < 9 ? `${place + 1}` : "", word === "N" ? `${effect}…` : effect, run, { class: "item" });
  };
  const version = (pieces, place) =>
    h(
      "article",
      {},
      h("h3", {}, `Version ${place + 1}: the cells that differ`),
      pieces.map((piece) => markup(piece, { class: "text" })),
    );
  const isGraded = book.answers.some((answer) => answer.key === waiting.key);
  const evidence = h(
    "section",
    { class: "answer" },
    h(
      "h2",
      {},
      waiting.title,
      " ",
      h(
        "span",
        { class: "soft" },
        waiting.key ? `${nickname(waiting.key)} ${waiting.students}` : "For the whole class",
      ),
    ),
    h("p", {}, waiting.part && `${waiting.part}: `, markup(waiting.detail, {}, "span")),
    waiting.command && h("p", {}, "The usual way: ", h("code", {}, waiting.command)),
    h(
      "div",
      { class: "row" },
      isGraded && action("v", "Notebook", () => showNotebook(waiting.key, waiting.part)),
      waiting.has_files && filesButton(waiting.key),
    ),
    waiting.versions.map(version),
  );
  const screen = {
    title: walk.title,
    walk,
    element: h("div", { class: "marking case" }, evidence, h("section", { class: "panel" }, choices)),
    update() {
      const next = action("Enter", isOpenStop(waiting) ? "Skip" : "Next", () => walk.advance(), { class: "main" });
      const problem = h("p", { class: "bad" }, waiting.problem);
      draw(
        choices,
        problem,
        isOpenStop(waiting) ? waiting.decisions.map(choice) : h("p", {}, "Decided."),
        h("div", { class: "row" }, next, walk.navigation()),
      );
    },
  };
  show(screen);
}
