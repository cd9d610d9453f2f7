// Changes to the formgrader's page, so that what is saved is what the marker typed and a failure is seen.

window.MathJax = {
  messageStyle: "none",
  showMathMenu: false,
  "fast-preview": { disabled: true },
  tex2jax: { inlineMath: [["$", "$"], ["\\(", "\\)"]], processEscapes: true },
  // The only font that is installed with it.
  "HTML-CSS": { availableFonts: [], preferredFont: null, webFont: "STIX-Web", imageFont: null },
  Safe: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none", require: "none" } },
};

$.ajaxSetup({ headers: { "X-Submission-Digest": $("meta[name=submission-digest]").attr("content") } });

// nbgrader's own turns a mark that is out of range into full marks or zero. Here the server refuses it.
GradeUI.prototype.save = function () {
  this.model.save({ manual_score: this.$score.val(), extra_credit: this.$extra_credit.val() });
};

// A reply from the server redraws the boxes, and MathJax selects one when it is done. Neither may undo typing.
let typing = null;
$(document)
  .on("input", ".tabbable", (event) => { typing = event.target; })
  .on("change", ".tabbable", () => { typing = null; })
  .on("focusout", ".tabbable", () => { $(typing).trigger("change"); })
  .on("select", ".tabbable", (event) => { if (!MathJax.loaded && event.target === document.activeElement) event.preventDefault(); });
for (const view of [GradeUI, CommentUI]) {
  view.prototype.render = _.wrap(view.prototype.render, function (render) {
    const typed = typing?.value;
    render.call(this);
    if (typing) typing.value = typed;
    // nbgrader's hint promises Markdown, but the feedback page shows a comment as it was typed.
    this.$comment?.attr("placeholder", "A comment for the student");
  });
}

const failures = new Map();
$(document).ajaxComplete((event, reply, request) => {
  if (reply.status === 200) {
    failures.delete(request.url);
  } else {
    const part = request.type === "PUT" ? ` (${JSON.parse(request.data).name})` : "";
    failures.set(request.url, `NOT SAVED${part}: ${reply.responseText || "`lingrade mark` is not running."}`);
  }
  $("#not-saved").empty().append([...failures.values()].map((text) => $("<div>").text(text)));
});

// nbgrader's own also saves an untouched box, which would confirm an outdated mark or wipe out a colleague's.
FormGrader.prototype.save = function (leave) {
  document.activeElement.blur();
  if ($.active) $(document).one("ajaxStop", () => failures.size || leave());
  else leave();
};

window.addEventListener("beforeunload", (event) => {
  if (typing || failures.size || $.active) event.preventDefault();
});

// nbgrader goes to the question only after the last formula is drawn.
$(window).on("load", () => {
  formgrader.last_selected.select().focus();
  scrollTo(0, formgrader.getScrollPosition());
});

// Not jQuery's "ready", which may come after "load", when nbgrader has read the address.
document.addEventListener("DOMContentLoaded", () => {
  // A number box drops the comma from "2,5", and changes under the mouse wheel.
  $(".score, .extra-credit").attr({ type: "text", inputmode: "decimal", autocomplete: "off" });

  const scoreBox = (button) => document.getElementById(button.dataset.question);
  const questions = $("[data-question]").on("click", (event) => scoreBox(event.target).focus());
  if (questions.length && !location.search.includes("index=")) {
    history.replaceState(null, "", `?index=${$(".tabbable").index(scoreBox(questions[0]))}`);
  }

  // Open the other submission at the same question. A click must not take the focus from it first.
  $(".next a").on("mousedown", (event) => event.preventDefault());
  $("nav a[href], #marking-bar a").on("click", (event) => {
    event.preventDefault();
    const place = formgrader.current_index;
    formgrader.save(() => location.assign(event.currentTarget.href + (place ? `?index=${place}` : "")));
  });
});
