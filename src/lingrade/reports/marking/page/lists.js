// The first screen, with each question's progress; and the class's totals.

// Totals and cases come only from the server, which works them out as the export does. They go when a mark comes.
class Grades {
  constructor(onChange) {
    this.onChange = onChange;
  }

  async fetch() {
    this.isOutdated = true;
    if (this.isFetching || source.isPack) return;
    this.isFetching = true;
    this.now = null;
    try {
      const [grades, heard] = await source.grades();
      this.isOutdated = heard !== source.lastHeard;
      Object.assign(this, { now: grades, trouble: "" });
    } catch (error) {
      this.trouble = error.message;
    }
    this.isFetching = false;
    this.onChange();
  }

  keepUp(hasNews) {
    if (hasNews || this.isOutdated !== false) this.fetch();
  }
}

function showHome() {
  if (!leaveScreen()) return;
  const element = h("div", { class: "list" });
  const grades = new Grades(() => shown === screen && drawAll());
  const row = (question, place) => {
    const walk = Walk.through(question);
    const all = question.answers.length;
    const short = question.answers.filter((answer) => answer.tests < question.points).length;
    const waits = walk.open.length;
    const state = question.is_written || waits || source.isPack ? walk.progress() : h("span", { class: "soft" }, `${short} of ${all} lost points`);
    return action(place < 9 ? `${place + 1}` : "", [h("span", {}, question.title), state], () => walk.start(), { class: "item question" });
  };
  const drawAll = () => {
    const { questions } = book.sheet;
    const rows = questions.map(row);
    const part = (title, isWritten) => {
      const own = rows.filter((_, place) => questions[place].is_written === isWritten);
      return own.length > 0 && [h("h2", {}, title), own];
    };
    const cases = grades.now?.cases || [];
    const first = questions.map(Walk.through).find((walk) => walk.open.length);
    const number = grades.now || source.isPack ? `${book.doubtful.length + cases.length}` : "…";
    const actions = [
      first && action("Enter", `Mark ${first.title}`, () => first.start(), { class: "main" }),
      action("n", `Needs a person: ${number}`, () => Walk.ofDoubts(cases).start(), { disabled: !grades.now && !book.doubtful.length }),
      source.isPack ? action("o", "Open saved marks", openSavedMarks) : action("t", "Totals and submissions", showTotals),
      undoButton(),
    ];
    const isDone = !first && source.isPack && callout("All is marked. Press “Save marks”, and send that file to whoever gave you this one.");
    draw(element, isDone, h("div", { class: "row" }, actions), part("Written answers", true), part("Marked by the tests", false));
  };
  const screen = { element, update: (hasNews) => (grades.keepUp(hasNews), drawAll()) };
  source.at = "";
  show(screen);
}

function totalOf({ total, penalty, is_overridden }) {
  return total + (penalty ? `, after ${penalty} off for lateness` : "") + (is_overridden ? ", by override" : "");
}

function showTotals() {
  const rows = h("div");
  const grades = new Grades(() => shown === screen && drawAll());
  const search = h("input", { type: "search", "data-key": "/", oninput: () => drawAll(), onkeydown: (event) => event.key === "Enter" && (event.preventDefault(), rows.querySelector("button")?.click()) });
  const drawAll = () => {
    if (!grades.now || grades.isOutdated) return draw(rows, h("p", { class: "soft" }, grades.trouble || "Working out the totals…"));
    const row = ([key, totals]) => {
      const who = [nickname(key), totals.length > 1 && `group of ${totals.length}`, ...totals.map((each) => each.name)].filter(Boolean).join(" · ");
      const distinct = [...new Set(totals.map(totalOf))].join("; ");
      const fits = `${who} ${distinct}`.toLowerCase().includes(search.value.trim().toLowerCase());
      return fits && action("", [h("span", {}, who), h("b", {}, distinct)], () => showNotebook(key, "", totals), { class: "item question" });
    };
    draw(rows, Object.entries(grades.now.totals).map(row));
  };
  const about = h("p", { class: "soft" }, "These are the export's totals, with overrides, voids and lateness.");
  const element = h("div", { class: "list" }, about, field([h("kbd", { "aria-hidden": "true" }, "/"), "Find"], search), rows);
  const screen = { title: "Totals", element, update: (hasNews) => (hasNews || grades.isOutdated !== false) && (grades.keepUp(true), drawAll()) };
  show(screen);
}

function openSavedMarks() {
  const read = async () => {
    try {
      tell(`Took in ${counted(book.outbox.takeFromFile(await input.files[0].text(), book.sheet), "saved mark")}.`);
    } catch (error) {
      tell(`That is not a file that this pack saved. ${error.message}`);
    }
  };
  const input = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: read });
  document.body.append(input); // Safari forgets one that is not on the page
  input.click();
}
