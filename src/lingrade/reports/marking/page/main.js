// Starting up, the bar at the top, and the keyboard.

const given = JSON.parse(byId("data").textContent);
const source = given.pack ? new Pack(given) : new Server(given);
// The screen has an `element`, and may have a `title`, a `walk`, `update()` and `leave()`.
let shown = {};

// False while something that was typed cannot be saved.
function leaveScreen() {
  return !shown.leave || shown.leave();
}

function show(screen) {
  shown = screen;
  screenBox.replaceChildren(screen.element);
  if (!dialog.open) screenBox.focus({ preventScroll: true });
  scrollTo(0, 0);
  refresh();
}

// A button that is drawn anew while it is held down loses its click.
let isPointerDown = false;

function watchPointer() {
  let timer;
  const press = () => (clearTimeout(timer), (isPointerDown = true));
  const release = () => (timer = setTimeout(() => isPointerDown && ((isPointerDown = false), refresh()), 200));
  for (const name of ["pointerdown", "mousedown"]) addEventListener(name, press, true);
  for (const name of ["pointerup", "mouseup", "pointercancel", "contextmenu"]) addEventListener(name, release, true);
  for (const name of ["click", "keydown"]) addEventListener(name, () => (isPointerDown = false), true);
  addEventListener("click", (event) => event.isTrusted && refresh());
}

function refresh() {
  if (isPointerDown) return;
  shown.update?.();
  drawBar();
}

function drawBar() {
  const conflicts = book.doubtful.filter((answer) => book.standing(answer).doubt === "two-marks");
  const toConflict = () => Walk.ofDoubts().goTo(conflicts[0]);
  draw(
    byId("bar"),
    shown.title && action("Escape", "Questions", showHome),
    h("h1", {}, shown.title || book.sheet.title + (source.isPack ? `, for ${book.marker}` : "")),
    shown.walk?.progress(),
    conflicts.length > 0 && action("!", counted(conflicts.length, "conflict"), toConflict, { class: "alarm" }),
    source.isPack ? saveButton() : [saveState(), namesButton(), action("m", book.marker, askName)],
  );
  drawTrouble();
}

function saveButton() {
  const waiting = book.outbox.notInAFile.length;
  const save = () => leaveScreen() && book.outbox.saveToFile(book.sheet, book.marker);
  return action(".", source.isPack ? `Save marks${waiting ? ` (${waiting} new)` : ""}` : "Save them to a file", save, { class: waiting && source.isPack ? "main" : null });
}

function saveState() {
  const waiting = book.outbox.all.length + source.deciding;
  return h("span", { id: "state", class: waiting ? "part" : "soft" }, !waiting ? "All saved" : source.trouble ? "Not saved" : "Saving…");
}

function namesButton() {
  const toggle = async () => {
    if (!leaveScreen()) return;
    source.setNames(!source.showsNames);
    if (shown.answer) shown.walk.goTo(shown.answer);
    refresh();
    await source.fetchCases().catch((error) => tell(error.message));
    if (shown.walk && !shown.answer) shown.walk.goTo(shown.walk.stop);
  };
  return action("h", source.showsNames ? "Hide names" : "Show names", toggle);
}

function drawTrouble() {
  const waiting = book.outbox.all.length;
  const kept = book.outbox.isKept ? "This browser keeps them, and tries again." : "Keep this tab open: it tries again.";
  let text = "";
  if (source.trouble) text = waiting ? `NOT SAVED: ${counted(waiting, "mark")}. ${kept} ${source.trouble}` : source.trouble;
  else if (source.homeless?.size) text = `NOT SAVED: ${counted(source.homeless.size, "mark")}, for work that is no longer graded. ${kept}`;
  else if (source.isPack && !book.outbox.isKept) text = "This browser keeps nothing once the tab is closed. Press “Save marks” before you close it.";
  // A screen reader would say it again at each drawing.
  if (text !== drawTrouble.last) draw(byId("trouble"), text && [h("span", {}, text), waiting > 0 && !source.isPack && saveButton()]);
  drawTrouble.last = text;
}

function askName() {
  const input = h("input", { value: book.marker, autofocus: true, maxlength: 40, onfocus: () => input.select() });
  openForm("Who is marking?", field("Your name goes on your marks. Students do not see it.", input), () => {
    if (!input.value.trim()) return "Give a name.";
    book.marker = input.value.trim();
    remember("marker", book.marker);
    refresh();
  });
}

function onKey(event) {
  const isTyping = event.target.matches("input, textarea, select");
  const isOnControl = event.target.matches("button, summary");
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.defaultPrevented || event.isComposing || isShortcut) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isDone = key === "Escape" || (key === "Enter" && !event.shiftKey);
  if (isTyping ? !isDone : isOnControl && key === "Enter") return;
  const controls = [...(dialog.open ? dialog : document).querySelectorAll("[data-key]")];
  const digit = !event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1]; // on a French keyboard, these give other signs
  const control = controls.find((each) => each.dataset.key === key) || controls.find((each) => each.dataset.key === digit);
  if (event.target.matches("main textarea") && key === "Enter") isStrayTyping.until = event.timeStamp + 700; // meant as a new line?
  if (isTyping && !dialog.open) screenBox.focus({ preventScroll: true });
  else if (!dialog.open && isStrayTyping(event, control)) tell("You seem to be typing, so keys do nothing for a moment. Press c to write a comment.");
  else if (!control || control.disabled) return;
  // A key that is held down must not mark a run of answers unseen.
  else if (!event.repeat || key.startsWith("Arrow")) control.matches("button") ? control.click() : focusOn(control);
  event.preventDefault();
}

// Someone who types a comment while no box has the cursor would mark one answer after another. Words give themselves
// away by a capital, or by a letter that is no key; from then on, all is ignored until there is a pause.
function isStrayTyping(event, control) {
  const isStray = /^\p{L}$/u.test(event.key) && !event.code.startsWith("Digit") && (event.shiftKey || !control);
  if (!shown.answer || event.key.length > 1 || !(isStray || event.timeStamp < isStrayTyping.until)) return false;
  isStrayTyping.until = event.timeStamp + 1000;
  return true;
}

function focusOn(input) {
  input.focus();
  if (input.matches("textarea")) input.setSelectionRange(input.value.length, input.value.length);
  else input.select();
}

async function start() {
  let opened;
  try {
    opened = await source.open();
  } catch (error) {
    screenBox.textContent = `${error.message} Trying again…`;
    return setTimeout(start, 2000);
  }
  book.outbox = new Outbox(opened.outboxName, () => (book.known.clear(), refresh()));
  book.marker = source.marker || remembered("marker") || source.login;
  book.adopt(opened.sheet);
  addEventListener("keydown", onKey);
  watchPointer();
  dialog.addEventListener("close", () => dialog.open || screenBox.contains(document.activeElement) || screenBox.focus({ preventScroll: true }));
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) shown.fields?.finish();
    if (document.hidden && !source.isPack) source.flush();
  });
  addEventListener("beforeunload", (event) => {
    shown.fields?.finish();
    if (!source.isPack) source.flush();
    if (book.outbox.notInAFile.length || source.deciding) event.preventDefault();
  });
  showHome();
  source.soon();
  if (!source.isPack && !remembered("marker")) askName();
}

start();
