// A way through stops: the answers to one question, or all that needs a person. A stop is an answer or a case.

const VIEWS_AHEAD = 30;
const TOO_CLOSE = 4; // answers, between two markers

class Walk {
  constructor(title, listStops) {
    this.singledOut = null; // an answer that was opened from its student's notebook
    this.title = title;
    this.listStops = listStops;
  }

  static through(question) {
    const now = () => book.sheet.questions.find((each) => each.name === question.name) || question;
    return new Walk(question.title, () => now().answers);
  }

  static ofDoubts() {
    const [answers, cases] = [book.doubtful, source.cases.filter(isOpenStop)];
    const ofToday = () => book.once(answers, () => answers.map((answer) => book.find(answer)).filter(Boolean));
    return new Walk("Needs a person", () => [...ofToday(), ...cases]);
  }

  get open() {
    return this.listStops().filter(isOpenStop);
  }

  start() {
    this.stop = null;
    this.hadOpen = true;
    const first = this.nextOpen() || this.listStops()[0];
    if (first) this.goTo(first);
    else tell("Nothing waits here.");
  }

  goTo(stop) {
    if (!leaveScreen()) return;
    this.stop = stop;
    this.hadOpen = this.open.length > 0;
    source.at = stop.id;
    if (stop.question) showAnswer(stop, this);
    else showCase(stop, this);
    const ahead = [...this.after().filter(isOpenStop).slice(0, VIEWS_AHEAD), ...this.after().slice(0, 5)];
    const isLow = [...ahead.slice(0, VIEWS_AHEAD - 10), ...ahead.slice(-5)].some(
      (each) => each.question && !source.view(each),
    );
    if (isLow) source.fetchViews([...new Set(ahead)].filter((each) => each.question)).catch(() => {});
    source.soon();
  }

  get place() {
    const { stop } = this;
    const isSame = (each) =>
      stop.question ? each.key === stop.key && each.question?.part === stop.question.part : each === stop;
    return stop ? this.listStops().findIndex(isSame) : -1;
  }

  // All the other stops, from here on and round again.
  after() {
    const [stops, place] = [this.listStops(), this.place];
    return [...stops.slice(place + 1), ...stops.slice(0, Math.max(place, 0))];
  }

  // Two markers would take the same answers in the same order, so one who comes near another moves far on.
  nextOpen() {
    const taken = source.others.map((other) => this.listStops().find((stop) => stop.id === other.at)).filter(Boolean);
    const isTaken = (stop) => taken.some((other) => other === stop || (stop.twin && stop.twin === other.twin));
    const open = this.after().filter(isOpenStop);
    const free = open.filter((stop) => !isTaken(stop));
    const isCrowded = open.slice(0, TOO_CLOSE).some(isTaken) || taken.some((stop) => stop.id === this.stop?.id);
    return isCrowded ? free[Math.floor(free.length / 2)] : free[0];
  }

  // To the next that waits. Where none did, the marker is looking them over, so simply to the next.
  advance() {
    if (!leaveScreen()) return;
    const next = this.hadOpen ? this.nextOpen() : this.neighbour(1);
    if (next) return this.goTo(next);
    const left = this.open.length;
    showHome();
    tell(
      left ? `${this.title}: ${left} left, which you skipped or another marker has open.` : `${this.title} is done.`,
    );
  }

  // Whether a change is for this student only. Someone who goes by names is correcting one student's mark.
  isAlone(answer) {
    return answer === this.singledOut || (source.showsNames && !book.isOpen(answer));
  }

  // While names are hidden, identical answers with the same mark count as one.
  neighbour(step) {
    const [stops, place] = [this.listStops(), this.place];
    const onward = step > 0 ? stops.slice(place + 1) : stops.slice(0, Math.max(place, 0)).reverse();
    return onward.find(
      (stop) => source.showsNames || !(stop.question && this.stop.question && goTogether(stop, this.stop)),
    );
  }

  navigation() {
    const step = (key, label, by) =>
      action(key, label, () => this.goTo(this.neighbour(by)), { disabled: !this.neighbour(by) });
    return [step("ArrowLeft", "Back", -1), step("ArrowRight", "On", 1)];
  }

  progress() {
    const all = this.listStops().length;
    return progressOf(all - this.open.length, all);
  }
}

function isOpenStop(stop) {
  return stop.question ? book.isOpen(stop) : source.cases.includes(stop) && !source.decided.has(stop.id);
}

function goTogether(one, other) {
  const state = (answer) => {
    const { doubt, content, scoring } = book.standing(answer);
    const rivals = doubt && scoring.map((mark) => [mark.by, mark.items, mark.points, mark.extra_credit]);
    return JSON.stringify([answer.doubt, answer.override, doubt, content, rivals]);
  };
  return (
    Boolean(one.twin) &&
    one.twin === other.twin &&
    one.question.name === other.question.name &&
    state(one) === state(other)
  );
}

function progressOf(done, all) {
  const bar = h("progress", { value: done, max: all, "aria-hidden": "true" });
  return h("span", { class: "progress" }, bar, `${done} of ${all} done`);
}
