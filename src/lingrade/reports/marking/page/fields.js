// What a marker types: points, extra credit, a comment, and comments on lines of code.

const SECONDS_TO_TYPE_ON = 10;
const MOST_SUGGESTED = 5;

// They are drawn once for a visit, so that news from the server never disturbs typing.
class Fields {
  constructor(visit, onChange, onDone) {
    Object.assign(this, { visit, onChange });
    const number = (name, attributes) =>
      h("input", { inputmode: "decimal", autocomplete: "off", onchange: () => this.takeNumber(name), ...attributes });
    this.inputs = {
      points: number("points", {
        "data-key": "p",
        onkeydown: (event) =>
          event.key === "Enter" && this.takeNumber("points") && hasScore(visit.content) && onDone(event),
      }),
      extra_credit: number("extra_credit", { "data-key": "x" }),
      comment: h("textarea", {
        rows: 2,
        "data-key": "c",
        placeholder: "Shift-Enter starts a new line",
        oninput: () => this.typed(),
        onfocus: () => this.suggest(),
        onchange: () => this.takeComment(),
      }),
    };
    this.problem = h("p", { class: "bad", role: "alert" });
    this.suggestions = h("div", { class: "suggestions", onpointerdown: (event) => event.preventDefault() });
    const labelled = (name, label) =>
      field([h("kbd", { "aria-hidden": "true" }, this.inputs[name].dataset.key), label], this.inputs[name]);
    this.element = h(
      "div",
      { onkeydown: (event) => event.key === "Escape" && this.giveUp(event.target) },
      h("div", { class: "row" }, labelled("points", "Points in all"), labelled("extra_credit", "Extra credit")),
      this.problem,
      h(
        "div",
        { class: "commenting", onkeydown: (event) => this.browse(event) },
        labelled("comment", "Comment"),
        this.suggestions,
      ),
    );
  }

  // Shows the visit's mark, unless the marker is typing over it.
  show(isLocked) {
    const { content, isInDoubt, score } = this.visit;
    const shown = { points: score ?? "", extra_credit: content.extra_credit || "", comment: content.comment };
    for (const [name, input] of Object.entries(this.inputs)) {
      if (input !== document.activeElement && !input.hasAttribute("aria-invalid")) input.value = shown[name];
      input.disabled = (isLocked && name !== "comment") || (isInDoubt && name !== "points");
    }
  }

  // Whether it was a possible number. One that is not stays in its box, and the mark stays as it was.
  takeNumber(name) {
    const { content, question } = this.visit;
    const input = this.inputs[name];
    const number = input.value.trim() ? typedNumber(input.value) : NO_MARK[name];
    const isPossible = number >= 0 && number <= question.points;
    this.problem.textContent = isPossible
      ? ""
      : `Not saved: “${input.value}” is not a number from 0 to ${question.points}.`;
    if (isPossible) input.removeAttribute("aria-invalid");
    else input.setAttribute("aria-invalid", "true");
    if (!isPossible || number === (name === "points" ? this.visit.score : content[name])) return isPossible;
    if (name === "points") this.visit.setScore(number);
    else this.visit.change({ [name]: number });
    this.onChange();
    return isPossible;
  }

  // Escape gives up a number that was refused, and the mark's own shows again.
  giveUp(input) {
    if (!input.hasAttribute("aria-invalid")) return;
    input.value = input === this.inputs.points ? (this.visit.score ?? "") : this.visit.content.extra_credit || "";
    input.removeAttribute("aria-invalid");
    this.problem.textContent = "";
  }

  typed() {
    this.visit.hasTyped = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.takeComment(), 300);
    this.suggest();
  }

  takeComment() {
    clearTimeout(this.timer);
    const comment = this.inputs.comment.value.trim();
    if (comment === this.visit.content.comment) return;
    this.visit.change({ comment }, SECONDS_TO_TYPE_ON);
    this.onChange();
  }

  // Takes what is typed but not yet entered. Returns whether all of it could be.
  finish() {
    const inHand = Object.keys(this.inputs).find((name) => this.inputs[name] === document.activeElement);
    if (inHand === "comment") this.takeComment();
    else if (inHand) this.takeNumber(inHand);
    const wrong = Object.values(this.inputs).find((input) => input.hasAttribute("aria-invalid"));
    wrong?.focus();
    return !wrong;
  }

  suggest() {
    const { comment } = this.inputs;
    this.earlier ||= byFrequency(
      this.visit.question.answers.map((answer) => book.standing(answer).content.comment).filter(Boolean),
    );
    const words = comment.value.toLowerCase().split(/\s+/);
    const fitting = this.earlier.filter(
      (text) => text !== comment.value && words.every((word) => text.toLowerCase().includes(word)),
    );
    const take = (text) => {
      comment.value = text;
      this.visit.hasTyped = true;
      this.takeComment();
      screenBox.focus({ preventScroll: true });
    };
    const buttons = fitting
      .slice(0, MOST_SUGGESTED)
      .map((text) => action("", text, () => take(text), { tabindex: "-1" }));
    draw(this.suggestions, buttons.length > 0 && h("small", {}, "Earlier comments (↓)"), buttons);
    this.suggestions.scrollIntoView({ block: "nearest" });
  }

  browse(event) {
    const { comment } = this.inputs;
    const stops = [comment, ...this.suggestions.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = stops[stops.indexOf(event.target) + step];
    if (next && (event.target !== comment || comment.selectionEnd === comment.value.length)) {
      event.preventDefault();
      next.focus();
    }
  }
}

// `lines` are the listing's elements, and `start` counts them from 1.
function commentOnLine(visit, lines, start, onChange) {
  const drafts = { ...visit.content.lines };
  const text = h("textarea", {
    rows: 2,
    autofocus: Boolean(start),
    oninput: () => (drafts[list.value] = text.value.trim()),
  });
  const option = (line, index) =>
    h("option", { value: index + 1 }, `${line.dataset.number}  ${line.textContent}`.replaceAll(" ", "\u00a0"));
  const pick = () => (text.value = drafts[list.value] || "");
  const onward = (event) => event.key === "Enter" && (event.preventDefault(), text.focus());
  const list = h(
    "select",
    { size: Math.max(2, Math.min(lines.length, 12)), autofocus: !start, onchange: pick, onkeydown: onward },
    lines.map(option),
  );
  list.value = start || Math.max(1, lines.findIndex((line) => line.classList.contains("marked")) + 1);
  pick();
  openForm(
    "Comment on a line",
    [field("Line (↑ ↓, then Enter)", list), field("Comment; empty takes it back", text)],
    () => {
      visit.change({ lines: Object.fromEntries(Object.entries(drafts).filter(([, comment]) => comment)) });
      onChange();
    },
  );
}
