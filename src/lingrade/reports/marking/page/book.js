// All that the page knows: the sheet, the marks and rubrics on record, and those in the outbox on top.

const book = {
  sheet: null,
  outbox: null,
  marker: "",
  added: 0, // entries, by this page
  logs: {}, // by submission
  versions: [], // of rubric items
  places: new Map(), // by question, its items in the order in which this page first saw them, so that no key moves
  known: new Map(), // what has been worked out since the last change

  adopt(sheet) {
    for (const question of sheet.questions) {
      question.twins = new Map();
      for (const answer of question.answers) {
        answer.question = question;
        if (answer.twin && !question.twins.has(answer.twin)) question.twins.set(answer.twin, []);
        question.twins.get(answer.twin)?.push(answer);
      }
    }
    this.sheet = sheet;
    this.hear(sheet);
  },

  hear(news) {
    Object.assign(this.logs, news.logs);
    this.versions = news.item_versions;
    this.known.clear();
  },

  once(what, work) {
    if (!this.known.has(what)) this.known.set(what, work());
    return this.known.get(what);
  },

  // With the entries of the outbox for this key; those without a key are the rubrics'.
  withOwn(recorded, key) {
    const own = this.once("own", () => {
      const byKey = new Map();
      for (const letter of this.outbox.all) byKey.set(letter.key, [...(byKey.get(letter.key) || []), letter.entry]);
      return byKey;
    });
    return [
      ...recorded,
      ...inTimeOrder(own.get(key) || []).filter((each) => !recorded.some(({ id }) => id === each.id)),
    ];
  },

  rubric(question) {
    return this.once(question, () => {
      const rubric = rubricFrom(this.withOwn(this.versions).filter((each) => each.question === question.name));
      const inUse = [...rubric.values()].filter((item) => !item.now.removed).map((item) => item.name);
      this.places.set(question.name, [...new Set([...(this.places.get(question.name) || []), ...inUse])]);
      return rubric;
    });
  },

  scale(answer) {
    return new Scale(this.rubric(answer.question), answer.question.points, answer.start);
  },

  standing(answer) {
    return this.once(answer, () => {
      const { part } = answer.question;
      const log = this.withOwn(this.logs[answer.key] || [], answer.key).filter((mark) => mark.part === part);
      return standingOf(log, answer, this.scale(answer));
    });
  },

  isOpen(answer) {
    const { doubt, score } = this.standing(answer);
    return answer.is_needed && (Boolean(doubt) || (answer.automatic === null && score === null));
  },

  get answers() {
    return this.sheet.questions.flatMap((question) => question.answers);
  },

  // Those that wait for more than an ordinary mark.
  get doubtful() {
    const isDoubtful = (answer) => (answer.doubt || this.standing(answer).doubt) && this.isOpen(answer);
    const mayBe = (answer) => answer.doubt || this.logs[answer.key]?.length || this.withOwn([], answer.key).length;
    return this.once("doubtful", () => this.answers.filter((answer) => mayBe(answer) && isDoubtful(answer)));
  },

  // Today's answer in the same place, as the sheet may have been read again.
  find(answer) {
    const questions = this.sheet.questions.filter((each) => each.part === answer.question.part);
    return questions.flatMap((each) => each.answers).find((each) => each.key === answer.key);
  },

  // These two return the new entry's id.
  addMark(answer, content, replaces) {
    const { part, name } = answer.question;
    const fields = { part, question: name, given_for: answer.given_for, other_files: answer.other_files, ...content };
    return this.add(answer.key, { ...fields, replaces, stands_for: [] });
  },

  addVersion(question, name, fields, replaces) {
    const item = { question: question.name, item: name, removed: false, taken_from: [] };
    return this.add(undefined, { ...item, ...fields, replaces });
  },

  add(key, fields) {
    const entry = { by: this.marker, ...fields, id: randomId(), time: new Date().toISOString() };
    this.outbox.put({ key, entry });
    this.added += 1;
    this.known.clear();
    return entry.id;
  },
};

function randomId() {
  return [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
