// The same as `Server` for an offline pack, which has all its answers in it and hands in nothing by itself.

class Pack {
  constructor({ sheet, pack }) {
    Object.assign(this, pack, { sheet, isPack: true, others: [], cases: [], trouble: "" });
  }

  async open() {
    return { sheet: this.sheet, outboxName: `${this.sheet.scope} ${this.marker}` };
  }

  view(answer) {
    const numbers = Object.entries(this.answers[answer.id]);
    return Object.fromEntries(numbers.map(([name, number]) => [name, this.pieces[number]]));
  }

  async notebook(key) {
    const { pieces, places } = this.notebooks[key];
    return { pieces: pieces.map((number) => this.pieces[number]), places };
  }

  async fetchViews() {}

  hold() {}

  soon() {}
}
