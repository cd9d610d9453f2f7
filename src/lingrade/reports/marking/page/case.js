// The screen for something that needs a person and is no mark. It is decided on the server, or not at all.

function showCase(waiting, walk) {
  const problem = h("p", { class: "bad", role: "alert" });
  const choices = h("div");
  const decide = async (decision) => {
    waiting.isBusy = true;
    screen.update();
    try {
      await source.call("decide", { case: waiting.id, decision });
      waiting.isDecided = true;
    } catch (error) {
      problem.textContent = `Not saved: ${error.message}`;
    }
    waiting.isBusy = false;
    if (shown !== screen) return waiting.isDecided || tell(problem.textContent);
    if (waiting.isDecided) walk.advance();
    else screen.update();
  };
  const askNumber = (effect) => {
    const input = h("input", { inputmode: "decimal", autofocus: true, autocomplete: "off" });
    openForm(waiting.title, field(effect, input), () => (typedNumber(input.value) >= 0 ? void decide(`${typedNumber(input.value)}`) : "Give a number, 0 or more."));
  };
  const choice = ([word, effect], place) => {
    const run = () => (word === "N" ? askNumber(effect) : decide(word));
    return action(place < 9 ? `${place + 1}` : "", word === "N" ? `${effect}…` : effect, run, { class: "item", disabled: Boolean(waiting.isBusy) });
  };
  const version = (pieces, place) => h("article", {}, h("h3", {}, `Version ${place + 1}: the cells that differ`), pieces.map((piece) => markup(piece, { class: "text" })));
  const isGraded = book.answers.some((answer) => answer.key === waiting.key);
  const evidence = h(
    "section",
    { class: "answer" },
    h("h2", {}, waiting.title, " ", h("span", { class: "soft" }, waiting.key ? `${nickname(waiting.key)} ${waiting.students}` : "For the whole class")),
    h("p", {}, [waiting.part, waiting.detail].filter(Boolean).join(": ")),
    waiting.command && h("p", {}, "The usual way: ", h("code", {}, waiting.command)),
    h("div", { class: "row" }, isGraded && action("v", "Notebook", () => showNotebook(waiting.key, waiting.part)), waiting.has_files && filesButton(waiting.key)),
    waiting.versions.map(version),
  );
  const screen = {
    title: walk.title,
    walk,
    async renew() {
      const [{ cases }] = await source.grades();
      walk.listStops().forEach((stop) => Object.assign(stop, cases.find((each) => each.id === stop.id)));
      if (shown === screen) walk.goTo(waiting);
    },
    element: h("div", { class: "marking case" }, evidence, h("section", { class: "panel" }, problem, choices)),
    update() {
      const next = action("Enter", waiting.isDecided ? "Next" : "Skip", () => walk.advance(), { class: "main" });
      draw(choices, waiting.isDecided ? h("p", {}, "Decided.") : waiting.decisions.map(choice), h("div", { class: "row" }, next, walk.navigation()));
    },
  };
  show(screen);
}
