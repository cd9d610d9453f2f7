// What an answer's marks come to. This is records/marks/standing.py again, as a pack has no server to ask.

function inTimeOrder(entries) {
  const time = (entry) => (entry.time ? Date.parse(entry.time) : 0);
  return [...entries].sort((one, other) => time(one) - time(other) || (one.id < other.id ? -1 : 1));
}

function latest(entries) {
  const replaced = new Set(entries.flatMap((entry) => entry.replaces));
  const isKnown = (id) => replaced.has(id) || entries.some((entry) => entry.id === id);
  const givesWay = (entry) => entry.stands_for?.length && entry.stands_for.every(isKnown);
  return inTimeOrder(entries.filter((entry) => !replaced.has(entry.id) && !givesWay(entry)));
}

// By the item's name, in the order of `versions`.
function rubricFrom(versions) {
  const rubric = new Map();
  for (const name of new Set(versions.map((version) => version.item))) {
    const all = inTimeOrder(versions.filter((version) => version.item === name));
    const last = latest(all);
    const isDisputed = new Set(last.map((version) => (version.removed ? null : version.points))).size > 1;
    rubric.set(name, { name, first: all[0], versions: last, now: last.at(-1), isDisputed });
  }
  return rubric;
}

function isClearFor(item, mark) {
  if (!item || item.isDisputed) return false;
  return !item.now.removed || item.versions.some((version) => version.taken_from.includes(mark.id));
}

const hasScore = (mark) => mark.items.length > 0 || mark.points !== null;
const isEmpty = (mark) => !(hasScore(mark) || mark.extra_credit || mark.comment || Object.keys(mark.lines).length);
const NO_MARK = { items: [], start: "zero", points: null, extra_credit: 0, comment: "", lines: {} };

function isFor(mark, answer) {
  const isSame = (digest) => mark.given_for[digest] === answer.given_for[digest];
  if (mark.other_files && mark.other_files !== answer.other_files) return false;
  return (!mark.question || mark.question === answer.question.name) && (isSame("answer") || isSame("sha256"));
}

// What turns one answer's marks into scores.
class Scale {
  constructor(rubric, points, tests) {
    Object.assign(this, { rubric, points, tests });
  }

  get inUse() {
    return [...this.rubric.values()].filter((item) => !item.now.removed);
  }

  itemsOf(mark) {
    return this.inUse.filter((item) => mark.items.includes(item.name));
  }

  sumOf(mark) {
    const start = { zero: 0, full: this.points, tests: this.tests }[mark.start];
    return rounded(this.itemsOf(mark).reduce((sum, item) => sum + item.now.points, start + (mark.points || 0)));
  }

  scoreOf(mark) {
    return mark.items.length ? Math.min(Math.max(this.sumOf(mark), 0), this.points) : mark.points;
  }

  isClear(mark) {
    if (!mark.items.every((name) => isClearFor(this.rubric.get(name), mark))) return false;
    if (mark.start === "tests" || mark.points !== null) return true;
    const sign = mark.start === "full" ? -1 : 1;
    return this.inUse.some((item) => sign * item.now.points > 0) || !this.itemsOf(mark).some((item) => item.now.points);
  }

  // What the mark says, without the items that are gone.
  contentOf(mark) {
    const { start, points, extra_credit, comment, lines } = mark;
    const content = { items: this.itemsOf(mark).map((item) => item.name), start, points, extra_credit, comment, lines };
    if (content.items.length || !mark.items.length) return content;
    return { ...content, start: "zero", points: start === "tests" && points === null ? null : this.scoreOf(mark) };
  }
}

// `content` is all that the marks say together, as one new mark would say it.
function standingOf(log, answer, scale) {
  const last = latest(log);
  const current = last.filter((mark) => isFor(mark, answer));
  const marks = (current.length ? current : last).filter((mark) => !isEmpty(mark));
  const scoring = marks.filter((mark) => hasScore(mark) || mark.extra_credit);
  const outcome = (mark) => [scale.scoreOf(mark), mark.extra_credit];
  const isDisputed = new Set(scoring.map((mark) => outcome(mark).join())).size > 1;
  const isPossible = (mark) => !mark.time || outcome(mark).every((each) => each >= 0 && each <= scale.points);
  let doubt = null;
  if (marks.length && !current.length) doubt = "changed-answer";
  else if (!scoring.every((mark) => scale.isClear(mark))) doubt = "rubric-item";
  else if (isDisputed) doubt = "two-marks";
  else if (!scoring.every(isPossible)) doubt = "impossible-mark";
  const fullest = isDisputed ? null : [...scoring].sort((one, other) => other.items.length - one.items.length)[0];
  const content = { ...scale.contentOf(fullest || NO_MARK), ...remarksOf(marks) };
  const score = fullest ? scale.scoreOf(fullest) : null;
  return { marks, scoring, latestIds: last.map((mark) => mark.id), score, content, doubt };
}

function remarksOf(marks) {
  const lines = marks.flatMap((mark) => Object.keys(mark.lines));
  return {
    comment: joined(marks.map((mark) => mark.comment)),
    lines: Object.fromEntries(lines.map((line) => [line, joined(marks.map((mark) => mark.lines[line]))])),
  };
}

function joined(comments) {
  return [...new Set(comments.filter(Boolean))].join("\n\n");
}
