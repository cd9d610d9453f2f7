// One visit to an answer. Each change is a mark at once, for this answer and those that go with it.

const SECONDS_TO_CHANGE_ONES_MIND = 3;
const visits = []; // that changed something, for undoing
const restoredAs = new Map(); // by a mark's id, that of the copy which an undoing gave

class Visit {
  // `isAlone` where the marker has come for this one student.
  constructor(answer, isAlone) {
    const { doubt, content } = book.standing(answer);
    this.answer = answer;
    this.question = answer.question;
    this.isInDoubt = Boolean(doubt);
    // What is in doubt is not taken over unless the marker says so.
    const remarks = ["rubric-item", "impossible-mark"].includes(doubt)
      ? { comment: content.comment, lines: content.lines }
      : {};
    this.content = doubt ? { ...NO_MARK, ...remarks } : content;
    this.own = this.target(answer);
    this.twins = this.twinsOf(answer).map((twin) => this.target(twin));
    this.withTwins = !isAlone;
    this.group = [];
  }

  // A mark replaces only what was there when the visit began. Whatever came since is a conflict, and is not lost.
  target(answer) {
    const { latestIds, marks, doubt } = book.standing(answer);
    const before = doubt ? marks : marks.map((mark) => ({ ...mark, ...book.scale(answer).contentOf(mark) }));
    return { answer, seen: latestIds, before, draft: null };
  }

  twinsOf(answer) {
    const isUnmarked = (twin) => book.isOpen(twin) && !book.standing(twin).marks.length;
    const twins = answer.question.twins.get(answer.twin) || [];
    return twins.filter((twin) => twin !== answer && !twin.override && (goTogether(twin, answer) || isUnmarked(twin)));
  }

  get rubric() {
    return book.rubric(this.question);
  }

  get scale() {
    return book.scale(this.answer);
  }

  get score() {
    return this.scale.scoreOf(this.content);
  }

  // What other people have given since the visit began.
  get newcomers() {
    const known = [...this.own.seen, this.own.draft];
    return book.standing(this.answer).marks.filter((mark) => !known.includes(mark.id));
  }

  change(changes, secondsHeld = SECONDS_TO_CHANGE_ONES_MIND) {
    this.content = { ...this.scale.contentOf(this.content), ...changes }; // a chosen mark's names go with a change
    Object.assign(this.content, this.scale.contentOf(this.content));
    this.isInDoubt = false;
    const exact = [this.own, ...(this.withTwins ? this.twins : [])];
    exact.forEach((target) => this.write(target, this.content));
    this.group.forEach((target) => this.write(target, { ...this.content, lines: {} }));
    source.hold(
      [...exact, ...this.group].map((target) => target.draft),
      secondsHeld,
    );
    if (visits.at(-1) !== this) visits.push(this);
  }

  // The draft that this takes the place of may have been sent already, so it is replaced as well as dropped.
  write(target, content) {
    const earlier = target.draft;
    if (earlier) target.seen = [...target.seen, earlier];
    target.draft = book.addMark(target.answer, content, target.seen);
    if (earlier) book.outbox.drop(earlier);
  }

  // Takes one of the marks that the page shows, in place of them all. It stays its marker's.
  choose(mark, content = this.scale.contentOf(mark)) {
    for (const target of [this.own, ...this.twins.filter((twin) => goTogether(twin.answer, this.answer))]) {
      const { latestIds, marks } = book.standing(target.answer);
      const newcomers = marks.filter(({ id }) => id !== target.draft && !target.seen.includes(id));
      target.before = [
        ...target.before.filter(({ id }) => !newcomers.some((each) => each.replaces.includes(id))),
        ...newcomers,
      ];
      target.seen = [...new Set([...target.seen, ...latestIds])];
    }
    this.change({ ...content, by: mark.by, confirmed_by: book.marker });
  }

  // On an exercise, items move the tests' score. A rubric of deductions counts from full points, and goes on doing so
  // when a bonus is added to it.
  get start() {
    if (!this.question.is_written) return "tests";
    const scoring = this.scale.inUse.filter((item) => item.now.points);
    const configured = scoring.filter((item) => item.first.as_configured);
    const [earliest] = inTimeOrder(scoring.map((item) => item.first));
    const original = configured.length ? configured : scoring.filter((item) => item.first === earliest);
    const deducts = (item) => item.now.points < 0;
    const countsDown = scoring.some(deducts) && (this.question.counts_down || original.every(deducts));
    return countsDown && !this.answer.is_blank ? "full" : "zero";
  }

  // The score follows the items from then on, unless this one is only a remark.
  toggle(name) {
    const had = this.content.items;
    const items = had.includes(name) ? had.filter((each) => each !== name) : [...had, name];
    if (this.content.points !== null && !this.rubric.get(name).now.points) this.setScore(this.score, items);
    else this.change({ items, start: items.length ? this.start : "zero", points: null });
    if (this.answer.is_blank && !this.scale.isClear(this.content)) this.change({ points: 0 }); // nothing to deduct from
  }

  // After an item was edited, which may have turned the rubric round.
  followRubric() {
    const { items, points } = this.content;
    if (items.length && points === null && !this.scale.isClear(this.content)) this.change({ start: this.start });
  }

  // What the items leave open is stored besides them, so that editing one still changes this mark.
  setScore(score, items = this.content.items) {
    if (score === null) return this.change({ points: null, start: items.length ? this.start : "zero" });
    const besides = rounded(score - this.scale.sumOf({ items, start: "zero" }));
    const isPlainSum = items.length && !besides && this.start === "zero" && this.scale.isClear({ ...NO_MARK, items });
    this.change({ items, start: "zero", points: isPlainSum ? null : items.length ? besides : score });
  }

  // It has no items, so that it stays full whatever becomes of the rubric.
  full() {
    this.setScore(this.question.points, []);
  }

  nothing() {
    const remarks = this.scale.itemsOf(this.content).filter((item) => !item.now.points);
    this.setScore(
      0,
      remarks.map((item) => item.name),
    );
  }

  // A comment that is this answer's alone stays.
  repeat(mark) {
    const { comment } = this.content;
    const others = this.question.answers.filter(
      (other) => other !== this.answer && !(other.twin && other.twin === this.answer.twin),
    );
    const isStock = !this.hasTyped && others.some((other) => book.standing(other).content.comment === comment);
    this.change({ ...mark, comment: joined([isStock ? "" : comment, mark.comment]) });
  }

  takeAlong(answers) {
    this.group = answers.flatMap((answer) => [answer, ...this.twinsOf(answer)]).map((answer) => this.target(answer));
  }

  setWithTwins(withTwins) {
    this.withTwins = withTwins;
    if (!withTwins) this.twins.forEach((target) => this.restore(target));
    else if (this.own.draft) this.change({});
  }

  undo() {
    [this.own, ...this.twins, ...this.group].forEach((target) => this.restore(target));
  }

  // Nothing is ever deleted, so what was there is given again.
  restore(target) {
    if (!target.draft) return;
    const again = target.before.map((mark) => ({ ...mark, confirmed_by: book.marker }));
    const undone = [target.draft];
    while (restoredAs.has(undone.at(-1))) undone.push(restoredAs.get(undone.at(-1)));
    const ids = (again.length ? again : [NO_MARK]).map((mark) => book.addMark(target.answer, mark, undone));
    again.forEach((mark, place) => restoredAs.set(mark.id, ids[place]));
    Object.assign(target, { seen: [...target.seen, target.draft, ...ids], draft: null });
  }
}

// Marks that were given to this question before, each for one key. A key keeps its meaning while the page is open.
const usual = {
  KEYS: [..."qwerty"],
  marks: new Map(), // by question
  last: new Map(),

  of(question) {
    if (!this.marks.has(question.name)) {
      const standings = question.answers.map((answer) => book.standing(answer)).filter((each) => !each.doubt);
      const given = standings
        .map((each) => this.essence(each.content))
        .filter((each) => this.isWorthAKey(each, question));
      this.marks.set(
        question.name,
        byFrequency(given.map((each) => JSON.stringify(each)))
          .slice(0, this.KEYS.length)
          .map((each) => JSON.parse(each)),
      );
    }
    return this.marks.get(question.name);
  },

  note(question, content) {
    const [mark, marks] = [this.essence(content), this.of(question)];
    if (!hasScore(mark)) return;
    this.last.set(question.name, mark);
    const isNew = !marks.some((each) => JSON.stringify(each) === JSON.stringify(mark));
    if (isNew && marks.length < this.KEYS.length && this.isWorthAKey(mark, question)) marks.push(mark);
  },

  // Those that were corrected or undone are not offered.
  inUse(question) {
    return new Set(question.answers.map((answer) => JSON.stringify(this.essence(book.standing(answer).content))));
  },

  essence: ({ items, start, points, comment }) => ({ items: [...items].sort(), start, points, comment }),

  // Full points and none have keys of their own.
  isWorthAKey(mark, question) {
    const score = new Scale(book.rubric(question), question.points, 0).scoreOf(mark);
    return (
      score !== null &&
      Boolean(mark.comment || mark.start === "tests" || (score < question.points && (score > 0 || mark.items.length)))
    );
  },
};

function byFrequency(texts) {
  const counts = new Map();
  texts.forEach((text) => counts.set(text, (counts.get(text) || 0) + 1));
  return [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
}

// Returns whether it could.
function undoLastVisit() {
  if (!leaveScreen()) return false;
  const visit = visits.pop();
  const answer = book.find(visit.answer) || visit.answer;
  visit.undo();
  (shown.walk?.listStops().includes(answer) ? shown.walk : Walk.through(answer.question)).goTo(answer);
  return true;
}
