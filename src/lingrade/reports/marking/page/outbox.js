// What was entered in this browser and is not yet known to be safe elsewhere. It outlasts the tab.

const STORED = "lingrade ";

// A browser may refuse its storage altogether.
function remembered(name) {
  try {
    return JSON.parse(localStorage.getItem(STORED + name));
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(STORED + name);
    else localStorage.setItem(STORED + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function rememberedNames(start) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(STORED + start));
    return names.map((name) => name.slice(STORED.length));
  } catch {
    return [];
  }
}

// A letter is {key, entry}: a mark with its submission's key, or a version of a rubric item without one.
// Each has its own place in the storage, so that two tabs cannot overwrite each other's.
class Outbox {
  constructor(name, onChange) {
    this.start = `letter ${name}/`;
    this.onChange = onChange;
    this.letters = new Map(
      rememberedNames(this.start)
        .map(remembered)
        .map((each) => [each.entry.id, each]),
    );
    this.isKept = remember("test", 1);
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(STORED + this.start)) return;
      const id = key.slice((STORED + this.start).length);
      if (newValue) this.letters.set(id, JSON.parse(newValue));
      else this.letters.delete(id);
      this.onChange();
    });
  }

  get all() {
    return [...this.letters.values()];
  }

  get notInAFile() {
    return this.all.filter((letter) => !letter.isInAFile);
  }

  put(letter) {
    const keep = () => remember(this.start + letter.entry.id, letter);
    this.letters.set(letter.entry.id, letter);
    if (!keep() && !(this.makeRoom() && keep())) this.isKept = false;
  }

  drop(id) {
    this.letters.delete(id);
    remember(this.start + id, null);
  }

  // Browsers keep about 5 MB, which is some 10,000 marks. What other packs have saved to files can go.
  makeRoom() {
    const old = rememberedNames("letter ").filter((name) => !name.startsWith(this.start) && remembered(name).isInAFile);
    old.forEach((name) => remember(name, null));
    return old.length > 0;
  }

  saveToFile(sheet, marker) {
    const saved = { lingrade: "marks", format: 1, assignment: sheet.assignment, scope: sheet.scope };
    const text = JSON.stringify({ ...saved, ...asDelivery(this.all) });
    download(`${sheet.assignment}-marks-${marker}.json`, new Blob([text], { type: "application/json" }));
    this.notInAFile.forEach((letter) => this.put({ ...letter, isInAFile: true }));
    this.onChange();
  }

  // Returns how many entries it had.
  takeFromFile(text, sheet) {
    const saved = JSON.parse(text);
    if (saved.scope !== sheet.scope) throw new Error("It is not for this assignment.");
    const marks = saved.marks.map(({ key, mark }) => ({ key, entry: mark }));
    const letters = [...marks, ...saved.item_versions.map((entry) => ({ entry }))];
    letters.forEach((letter) => this.put({ ...letter, isInAFile: true }));
    this.onChange();
    return letters.length;
  }
}

function asDelivery(letters) {
  return {
    marks: letters.filter((each) => each.key).map(({ key, entry }) => ({ key, mark: entry })),
    item_versions: letters.filter((each) => !each.key).map((each) => each.entry),
  };
}
