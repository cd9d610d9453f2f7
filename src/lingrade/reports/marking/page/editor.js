// One visit to an answer. Each change is a mark at once, for this answer and those that go with it.

const SECONDS_TO_CHANGE_ONES_MIND = 3;
const visits = []; // that changed something, for undoing

class Visit {
  constructor(answer) {
    const { doubt, content } = book.standing(answer);
    this.answer = answer;
    this.question = answer.question;
    this.isInDoubt = Boolean(doubt);
    // What is in doubt is not taken over unless the marker says so.
    const remarks = ["rubric-item", "impossible-mark"].includes(doubt) ? { comment: content.comment, lines: content.lines } : {};
    this.content = doubt ? { ...NO_MARK, ...remarks } : content;
    this.own = this.target(answer);
    this.twins = this.twinsOf(answer).map((twin) => this.target(twin));
    this.withTwins = true;
    this.group = [];
  }

  // A mark replaces only what was there when the visit began. Whatever came since is a conflict, and is not lost.
  target(answer) {
    const { latestIds, marks } = book.standing(answer);
    return { answer, seen: latestIds, before: marks, draft: null };
  }

  twinsOf(answer) {
    const isUnmarked = (twin) => book.isOpen(twin) && !book.standing(twin).marks.length;
    const twins = answer.question.twins.get(answer.twin) || [];
    return twins.filter((twin) => twin !== answer && !twin.override && (goTogether(twin, answer) || isUnmarked(twin)));
  }

  get rubric() {
    return book.rubric(this.question);
  }

  get score() {
    return scoreOf(this.content, this.rubric, this.question.points);
  }

  // What other people have given since the visit began.
  get newcomers() {
    const known = [...this.own.seen, this.own.draft];
    return book.standing(this.answer).marks.filter((mark) => !known.includes(mark.id));
  }

  change(changes, secondsHeld = SECONDS_TO_CHANGE_ONES_MIND) {
    const { confirmed_by, by, ...earlier } = this.content;
    this.content = { ...earlier, ...changes };
    this.content.items = this.content.items.filter((name) => !this.rubric.get(name).now.removed);
    this.isInDoubt = false;
    const exact = [this.own, ...(this.withTwins ? this.twins : [])];
    exact.forEach((target) => this.write(target, this.content));
    this.group.forEach((target) => this.write(target, { ...this.content, lines: {} }));
    source.hold([...exact, ...this.group].map((target) => target.draft), secondsHeld);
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
  choose(mark, content = contentOf(mark, this.rubric)) {
    for (const target of [this.own, ...this.twins.filter((twin) => goTogether(twin.answer, this.answer))]) {
      target.seen = [...new Set([...target.seen, ...book.standing(target.answer).latestIds])];
    }
    this.change({ ...content, by: mark.by, confirmed_by: book.marker });
  }

  toggle(name) {
    const had = this.content.items;
    const items = had.includes(name) ? had.filter((each) => each !== name) : [...had, name];
    let { points } = this.content;
    if (!hasScore(this.content)) {
      // Items move the tests' score; and a rubric of nothing but deductions starts from full points.
      const inUse = [...this.rubric.values()].filter((item) => !item.now.removed).map((item) => item.now.points);
      const onlyDeducts = Math.max(...inUse) <= 0 && Math.min(...inUse) < 0;
      points = this.start = this.answer.automatic ?? (onlyDeducts ? this.question.points : this.answer.tests);
    } else if (!items.length && (points === this.start || points < 0)) {
      points = null;
    }
    this.change({ items, points });
  }

  // The leading items, if they add up to full points.
  full() {
    const items = [];
    for (const { name, now, isDisputed } of this.rubric.values()) {
      if (now.points > 0 && !now.removed && !isDisputed) items.push(name);
      if (sumOf({ items, points: null }, this.rubric) === this.question.points) return this.change({ items, points: null });
    }
    this.change({ items: [], points: this.question.points });
  }

  nothing() {
    this.change({ items: this.content.items.filter((name) => this.rubric.get(name).now.points <= 0), points: 0 });
  }

  repeat({ items, points, comment }) {
    this.change({ items, points, comment: this.hasTyped ? this.content.comment : comment });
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
    const ids = (again.length ? again : [NO_MARK]).map((mark) => book.addMark(target.answer, mark, [target.draft]));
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
      const given = standings.map((each) => this.essence(each.content)).filter((each) => this.isWorthAKey(each, question));
      this.marks.set(question.name, byFrequency(given.map((each) => JSON.stringify(each))).slice(0, this.KEYS.length).map((each) => JSON.parse(each)));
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

  essence: ({ items, points, comment }) => ({ items: [...items].sort(), points, comment }),

  // Full points and none have keys of their own.
  isWorthAKey(mark, question) {
    const score = scoreOf(mark, book.rubric(question), question.points);
    return score !== null && Boolean(mark.comment || (score < question.points && (score > 0 || mark.items.length)));
  },
};

function byFrequency(texts) {
  const counts = new Map();
  texts.forEach((text) => counts.set(text, (counts.get(text) || 0) + 1));
  return [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
}
