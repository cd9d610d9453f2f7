// What an answer's marks come to. This is records/marks/standing.py again, as a pack has no server to ask.

function inTimeOrder(entries) {
  const time = (entry) => (entry.time ? Date.parse(entry.time) : 0);
  return [...entries].sort((one, other) => time(one) - time(other) || (one.id < other.id ? -1 : 1));
}

function latest(entries) {
  const replaced = new Set(entries.flatMap((entry) => entry.replaces));
  return inTimeOrder(entries.filter((entry) => !replaced.has(entry.id)));
}

// By the item's name, in the order of `versions`.
function rubricFrom(versions) {
  const rubric = new Map();
  for (const name of new Set(versions.map((version) => version.item))) {
    const last = latest(versions.filter((version) => version.item === name));
    const isDisputed = new Set(last.map((version) => (version.removed ? null : version.points))).size > 1;
    rubric.set(name, { name, versions: last, now: last.at(-1), isDisputed });
  }
  return rubric;
}

function isClearFor(item, mark) {
  if (!item || item.isDisputed) return false;
  return !item.now.removed || item.versions.some((version) => version.taken_from.includes(mark.id));
}

const hasScore = (mark) => mark.items.length > 0 || mark.points !== null;
const isEmpty = (mark) => !(hasScore(mark) || mark.extra_credit || mark.comment || Object.keys(mark.lines).length);
const holdsFor = (mark, answer) => ["answer", "sha256"].some((each) => mark.given_for[each] === answer.given_for[each]);

function itemsOf(mark, rubric) {
  return [...rubric.values()].filter((item) => mark.items.includes(item.name) && !item.now.removed);
}

function sumOf(mark, rubric) {
  return rounded(itemsOf(mark, rubric).reduce((sum, item) => sum + item.now.points, mark.points || 0));
}

function scoreOf(mark, rubric, points) {
  return mark.items.length ? Math.min(Math.max(sumOf(mark, rubric), 0), points) : mark.points;
}

// `content` is all that the marks say together, as one new mark would say it.
function standingOf(log, answer, rubric, points) {
  const last = latest(log);
  const current = last.filter((mark) => holdsFor(mark, answer));
  const marks = (current.length ? current : last).filter((mark) => !isEmpty(mark));
  const scoring = marks.filter((mark) => hasScore(mark) || mark.extra_credit);
  const outcome = (mark) => [scoreOf(mark, rubric, points), mark.extra_credit];
  const isDisputed = new Set(scoring.map((mark) => outcome(mark).join())).size > 1;
  const isPossible = (mark) => !mark.time || outcome(mark).every((each) => each >= 0 && each <= points);
  let doubt = null;
  if (marks.length && !current.length) doubt = "changed-answer";
  else if (!scoring.every((mark) => mark.items.every((name) => isClearFor(rubric.get(name), mark)))) doubt = "rubric-item";
  else if (isDisputed) doubt = "two-marks";
  else if (!scoring.every(isPossible)) doubt = "impossible-mark";
  const fullest = isDisputed ? null : [...scoring].sort((one, other) => other.items.length - one.items.length)[0];
  const joined = (comments) => [...new Set(comments.filter(Boolean))].join("\n\n");
  const lines = marks.flatMap((mark) => Object.keys(mark.lines));
  const content = {
    ...contentOf(fullest || NO_MARK, rubric),
    comment: joined(marks.map((mark) => mark.comment)),
    lines: Object.fromEntries(lines.map((line) => [line, joined(marks.map((mark) => mark.lines[line]))])),
  };
  const score = fullest ? scoreOf(fullest, rubric, points) : null;
  return { marks, scoring, latestIds: last.map((mark) => mark.id), score, content, doubt };
}

const NO_MARK = { items: [], points: null, extra_credit: 0, comment: "", lines: {} };

// Without the items that are gone.
function contentOf(mark, rubric) {
  const items = itemsOf(mark, rubric).map((item) => item.name);
  const points = mark.items.length && !items.length ? Math.max(mark.points || 0, 0) : mark.points;
  return { items, points, extra_credit: mark.extra_credit, comment: mark.comment, lines: mark.lines };
}
