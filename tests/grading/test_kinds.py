"""A class on the assignment that `lingrade new` makes, which has every common kind of answer."""

import base64
import io
import re
import zipfile

import pytest
from marker import Marker, serving
from pages import words
from PIL import Image
from small_course import Small, bikes, scores_lost

from lingrade.notebooks.cells import read_cells
from lingrade.notebooks.handout import load_handout
from lingrade.notebooks.submission.answers import answers_in
from lingrade.records.course import open_course
from lingrade.reports.marking.sheet import Sheet

FIGURE = "weather_plot, ax = plt.subplots()\n"
LABELS = '\nplt.xlabel("w")\nplt.ylabel("r")'
TABLE = 'by_weather = bikes.groupby("weather").rides.agg(days="size", rides="{}")'
CENTRE = "class Centre:\n    def fit(self, X):\n        {}\n    def transform(self, X):\n        {}"
FIT, TRANSFORM = "self.means_ = X.mean(0); return self", "return X - self.means_"
FEATURES = 'features = bikes[["temperature", "weekend"]]\n'
LINEAR = FEATURES + "from sklearn.linear_model import LinearRegression\n"

# The answer cells that differ from the solutions, the scores that they lose, and what is said of the first.
CASES = {
    "right": ({}, {}, ""),
    "in steps": ({"mean_rides": "mean_rides = 0\nfor n in bikes.rides:\n    mean_rides += n / len(bikes)"}, {}, ""),
    "through another name": (
        {"mean_rides": "found = []\nsame = found\nsame.append(bikes.rides.mean())\nmean_rides = found[0]"},
        {},
        "",
    ),
    "the stub's raise left": ({"mean_rides": "raise NotImplementedError()\nmean_rides = bikes.rides.mean()"}, {}, ""),
    "name used again": (
        {"model": LINEAR + "model = LinearRegression().fit(features, bikes.rides)\nmean_rides = model"},
        {},
        "",
    ),
    "median": ({"mean_rides": "mean_rides = bikes.rides.median()"}, {"mean_rides": 0}, "That is the median"),
    "rounded": ({"mean_rides": "mean_rides = round(bikes.rides.mean(), 1)"}, {"mean_rides": 0}, "rounded to 1 decimal"),
    "misnamed": ({"mean_rides": "mean_ride = bikes.rides.mean()"}, {"mean_rides": 0}, "Did you mean `mean_ride`"),
    "raises": (
        {"mean_rides": "x = 1\nmean_rides = bikes['ride'].mean()"},
        {"mean_rides": 0},
        "KeyError in cell 5, line 2",
    ),
    "syntax error": (
        {"mean_rides": "mean_rides = bikes.rides.mean("},
        {"mean_rides": 0},
        "syntax error in cell 5, line 1",
    ),
    "spoils the table": (
        {"mean_rides": "bikes.drop(bikes.index[:20], inplace=True)\nmean_rides = bikes.rides.mean()"},
        {"mean_rides": 0},
        "`mean_rides` should be",
    ),
    "read as in Colab": ({"mean_rides": "mean_rides = pd.read_csv('/content/bikes.csv').rides.mean()"}, {}, ""),
    "read as on Windows": ({"mean_rides": r"mean_rides = pd.read_csv(r'C:\Ada\bikes.csv').rides.mean()"}, {}, ""),
    "grouped further up": (
        {
            "mean_rides": "groups = bikes.groupby('weather')\nmean_rides = bikes.rides.mean()",
            "by_weather": "by_weather = groups.rides.agg(days='size', rides='mean')",
        },
        {},
        "",
    ),
    "a blank table that is drawn": (
        {"by_weather": "", "weather_plot": FIGURE + "by_weather.plot.bar(y='rides', ax=ax)" + LABELS},
        {"by_weather": 0},
        "has no answer",
    ),
    "closed when saved": (
        {"weather_plot": "plt.figure()\nplt.bar(by_weather.index, by_weather.rides)" + LABELS + "\nplt.close()"},
        {},
        "",
    ),
    "fitted to a column": ({"model": LINEAR + "model = LinearRegression().fit(features, bikes[['rides']])"}, {}, ""),
    "on all cores": (
        {
            "model": LINEAR + "from sklearn.model_selection import GridSearchCV\n"
            "model = GridSearchCV(LinearRegression(), {}, n_jobs=-1).fit(features, bikes.rides)"
        },
        {},
        "",
    ),
    "needs another file": (
        {"mean_rides": "mean_rides = pd.read_csv('/home/ada/others.csv').rides.mean()"},
        {"mean_rides": None},
        "a person decides",
    ),
    "rows and columns in another order": (
        {"by_weather": TABLE.format("mean") + '.sort_values("rides")[["rides", "days"]]'},
        {},
        "",
    ),
    "sums": ({"by_weather": TABLE.format("sum")}, {"by_weather": 1}, "adds the days up"),
    "largest": (
        {"by_weather": TABLE.format("max")},
        {"by_weather": 1},
        "column `rides` of `by_weather` is wrong in 3 of 3 rows. The row `cloud`",
    ),
    "no table": ({"by_weather": "raise NotImplementedError()"}, {"by_weather": 0}, "has no answer"),
    "without groupby": (
        {"by_weather": 'by_weather = bikes.pivot_table("rides", "weather").assign(days=bikes.weather.value_counts())'},
        {"by_weather": 0},
        "does not use `groupby`",
    ),
    "drawn by pandas": ({"weather_plot": FIGURE + 'by_weather.rides.plot.barh(xlabel="r", ylabel="w")'}, {}, ""),
    "in a figure of its own": (
        {"weather_plot": FIGURE + 'by_weather.plot.bar(y="rides")' + LABELS + "\nplt.show()"},
        {},
        "",
    ),
    "without the variable": ({"weather_plot": "plt.bar(by_weather.index, by_weather.rides)" + LABELS}, {}, ""),
    "unlabelled": (
        {"weather_plot": FIGURE + "ax.bar(by_weather.index, by_weather.rides)"},
        {"weather_plot": 1.5},
        "no label on its x axis",
    ),
    "a line": (
        {"weather_plot": FIGURE + "ax.plot(by_weather.rides)" + LABELS},
        {"weather_plot": 0.5},
        "should show bars, but shows a line",
    ),
    "parameter renamed": ({"slope": "def slope(g, x, h=5):\n    return (g(x + h) - g(x - h)) / 2 / h"}, {}, ""),
    "keyword only": ({"slope": "def slope(g, x, *, by=5):\n    return (g(x + by) - g(x - by)) / 2 / by"}, {}, ""),
    "one-sided": (
        {"slope": "def slope(f, x, by=0.1):\n    return (f(x + by) - f(x)) / by"},
        {"slope": 0},
        "`f` = `np.cos`",
    ),
    "loop in a helper": (
        {
            "slope": "def each(f, x):\n    return np.array([f(v) for v in x])\n"
            "def slope(f, x, by=0.1):\n    return (each(f, x + by) - each(f, x - by)) / 2 / by"
        },
        {"slope": 0},
        "uses a comprehension in cell 14, line 2",
    ),
    "wrong fit": (
        {"Centre": CENTRE.format("self.means_ = X.mean(); return self", TRANSFORM)},
        {"Centre": 1},
        "Give `axis=0`",
    ),
    "no fit": (
        {"Centre": CENTRE.format("raise NotImplementedError()", TRANSFORM)},
        {"Centre": 1},
        "right version of `Centre.fit`",
    ),
    "fit returns nothing": (
        {"Centre": CENTRE.format("self.means_ = X.mean(0)", TRANSFORM)},
        {"Centre": 1},
        "should be the object itself, but is None",
    ),
    "wrong transform": ({"Centre": CENTRE.format(FIT, "return self.means_ - X")}, {"Centre": 1}, "wrong sign"),
    "both wrong": (
        {"Centre": CENTRE.format("self.means_ = X.sum(0); return self", "return X")},
        {"Centre": 0},
        "`means_`",
    ),
    "another model": (
        {"model": LINEAR + "model = LinearRegression()\nfitted = model.fit(features, bikes.rides)"},
        {},
        "",
    ),
    "a weak model": (
        {"model": LINEAR + "model = LinearRegression().fit(features, bikes.rides + 24)"},
        {"model": 1},
        "should be at most 18",
    ),
    "not fitted": ({"model": LINEAR + "model = LinearRegression()"}, {"model": 0}, "NotFittedError"),
    "predictions": (
        {"model": "model = bikes.rides.to_numpy()"},
        {"model": 0},
        "should be an object, such as a fitted model",
    ),
    "typed freely": ({"unseen_days": "unseen_days = B)", "mean_error": "mean_error = 11,67"}, {}, ""),
    "worked out": ({"mean_error": "errors = np.array([10, 20, 5])\nmean_error = errors.mean()"}, {}, ""),
    "slips": (
        {"mean_error": "mean_error = 35", "unseen_days": "unseen_days = 'c'"},
        {"mean_error": 0, "unseen_days": 0},
        "That is the sum",
    ),
    "unclear": ({"unseen_days": "unseen_days = 'the second one'"}, {"unseen_days": None}, "could not be read"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = bikes(tmp_path_factory.mktemp("bikes") / "Stats 101 [β]")
    for number, (cells, *_) in enumerate(CASES.values()):
        course.hand_in(number, course.answered(**cells).write("rain_and_riders", "It does."))
    right = (course.root / "release/bikes/bikes.csv").read_text()
    mean = sum(int(line.split(",")[-1]) for line in right.split()[1:]) / 120
    course.hand_in("typed", course.answered(mean_rides=f"mean_rides = {mean}"))
    course.hand_in("blank", course.draft())
    course.hand_in("own-data", course.answered(), {"bikes.csv": right[:200]})
    moved = course.answered(mean_rides="mean_rides = pd.read_csv('data/rides.csv').rides.mean()")
    course.hand_in("moved-data", moved, {"data/rides.csv": right})
    older = course.answered()
    older.notebook["cells"] = [
        cell | {"source": "".join(cell["source"]).replace('("bikes.csv")', '("bikes.csv").head(50)')}
        for cell in older.notebook["cells"]
    ]
    course.hand_in("older-set-up", older)
    stripped = course.answered()
    for cell in stripped.notebook["cells"]:
        cell["metadata"] = {}
    course.hand_in("stripped", stripped)
    course.hand_in(
        "mended-below", course.answered(mean_rides="mean_rides = 0").add_cell("mean_rides = bikes.rides.mean()")
    )
    course.hand_in("scratch", course.answered().add_cell("bikes = bikes.head()", 3).add_cell("while True: pass", 3))
    course.hand_in(
        "out-of-order", course.answered(mean_rides="mean_rides = rides.mean()").add_cell("rides = bikes.rides")
    )
    reordered = course.answered()
    reordered.notebook["cells"] = [
        cell | {"source": "".join(cell["source"]).replace("(a)", "(x)").replace("(b)", "(a)").replace("(x)", "(b)")}
        for cell in reordered.notebook["cells"]
    ]
    course.hand_in("other-options", reordered)
    course.graded = course.results()
    return course


def said(exercise):
    return " ".join(
        [exercise["message"], exercise["diagnosis"] or "", *(each["message"] for each in exercise["checks"])]
    )


@pytest.mark.parametrize("number, case", list(enumerate(CASES.values())), ids=CASES)
def test_an_answer_gets_its_score_and_costs_no_other(course, number, case):
    _, lost, words = case
    result = course.graded[str(number)]
    assert scores_lost(result) == lost
    if lost:
        assert words in said(result["exercises"][next(iter(lost))])


def test_a_typed_in_number_fails_on_the_hidden_data(course):
    result = course.graded["typed"]
    assert scores_lost(result) == {"mean_rides": 0}
    assert "stays the same on other data" in result["exercises"]["mean_rides"]["diagnosis"]


def test_the_handout_earns_nothing(course):
    assert {(each["score"], each["status"]) for each in course.graded["blank"]["exercises"].values()} == {
        (0, "not_attempted")
    }


@pytest.mark.parametrize(
    "student", ["own-data", "moved-data", "older-set-up", "stripped", "mended-below", "scratch", "out-of-order"]
)
def test_an_accident_costs_nothing(course, student):
    assert scores_lost(course.graded[student]) == {}


def test_a_choice_among_options_in_another_order_is_left_to_a_person(course):
    assert scores_lost(course.graded["other-options"]) == {"unseen_days": None}


def test_a_plot_of_a_wrong_table_says_that_it_was_put_right(course):
    plot = course.graded[str(list(CASES).index("sums"))]["exercises"]["weather_plot"]
    assert (plot["status"], plot["judged_with"]) == ("passed", ["by_weather"])


def test_work_that_differs_only_in_a_label_or_a_seed_is_other_work(course):
    handout = load_handout(course.root / "release/bikes/bikes.ipynb")
    drafts = [
        course.answered(weather_plot=f"{FIGURE}{line}") for line in ("ax.bar(1, 1)", "ax.bar(1, 2)", "plt.bar(1, 2)")
    ]
    drafts += [course.answered(), course.answered().add_cell("np.random.seed(1)", 3)]
    assert len({answers_in(read_cells(draft.content()), handout, {}).code for draft in drafts}) == len(drafts)


def test_feedback_has_the_figure_and_an_example_to_paste(course):
    course.run("feedback", "bikes")
    pages = {name: course.root / f"feedback/{number}/bikes/bikes.html" for number, name in enumerate(CASES)}
    (png,) = re.findall(r"data:image/png;base64,([^\"]+)", pages["right"].read_text("utf-8"))
    picture = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    bars = [count for count, (red, _, blue) in picture.getcolors() if blue > red + 100]
    assert picture.size == (640, 480) and sum(bars) > 100_000
    assert re.search(r"example_1 = Centre\(\)\s*example_1\.fit\(", words(pages["wrong transform"]))
    assert re.search(r"slope\(\s*np\.cos,", words(pages["one-sided"]))
    assert "The right answer is 11.67." in words(pages["slips"])


def test_the_same_words_beside_another_figure_are_marked_apart(course):
    sheet = Sheet(open_course(course.root).assignment("bikes"))
    twins = {sheet.submissions[each.key].result.student: each.twin for each in sheet.questions[0].answers}
    right, same_figure, other = (twins[str(list(CASES).index(n))] for n in ("right", "slips", "drawn by pandas"))
    assert right and right == same_figure != other


def test_hints_give_no_value_and_no_key(course, tmp_path):
    copy = course.copy(tmp_path)
    copy.edit("grading_config.py", 'title="Bike rides",', 'title="Bike rides", feedback="hints",')
    copy.run("feedback", "bikes")
    for name, secret in {"largest": "should be", "slips": "11.67", "spoils the table": "should be"}.items():
        full = said(
            next(e for e in course.graded[str(list(CASES).index(name))]["exercises"].values() if secret in said(e))
        )
        assert secret in full and secret not in words(
            copy.root / f"feedback/{list(CASES).index(name)}/bikes/bikes.html"
        )


def test_a_marker_sees_the_figure_beside_the_written_answer(course, browser, tmp_path):
    with serving(course.copy(tmp_path), "bikes") as server, browser.new_context() as context:
        marker = Marker(context, server.url)
        marker.press("Enter")
        marker.sees("As the grader drew it")
        marker.sees("Not by itself")  # the model answer
        assert marker.page.locator("figure.drawn img").first.evaluate("image => image.naturalWidth") == 640


@pytest.mark.parametrize(
    "path, old, new",
    [
        ("source/bikes/bikes.ipynb", '[\\"rides\\"].mean()', '[\\"rides\\"].max()'),
        ("source/bikes/bikes.ipynb", "[x] 11.67", "[x] 12.67"),
        ("release/bikes/bikes.csv", "\nsun,", "\nrain,"),
    ],
)
def test_a_changed_solution_key_or_data_file_outdates_the_results(course, tmp_path, path, old, new):
    copy = course.copy(tmp_path)
    before = copy.grades("bikes")["blank"]
    copy.edit(path, old, new)
    assert not before.needs and copy.grades("bikes")["blank"].needs


def test_given_code_that_is_not_released_yet_grades_nobody(course, tmp_path):
    copy = course.copy(tmp_path)
    copy.edit("source/bikes/bikes.ipynb", '(\\"bikes.csv\\")', '(\\"bikes.csv\\").head(50)')
    assert "is not as in release/. Run `lingrade build bikes`" in copy.run("grade", "bikes", code=1).stderr


def test_the_zip_for_gradescope_has_the_master_and_the_data(course, tmp_path):
    course.run("gradescope", "bikes", "-o", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert {"course/source/bikes/bikes.ipynb", "course/release/bikes/bikes.csv"} <= {*archive.namelist()}
        assert b"pandas==" in archive.read("requirements.txt")


@pytest.mark.slow
def test_check_goes_on_from_one_assignment_to_the_next(tmp_path):
    course = Small(tmp_path / "course")
    course.root.mkdir()
    course.run("init", ".", "--starter", "one")
    course.run("new", "two")
    mistake = (
        "from lingrade.suite import mistake\n@mistake('slope', 'Flat.')\ndef flat(f, x, by=1):\n    return 0 * x\n"
    )
    course.write({"autograder/two/more.py": mistake}).run("build")
    said = course.run("check", "--exercise", "slope", "--seeds", "0", "--no-mutants").stderr
    assert said.count("everything holds") == 2


def test_check_passes_on_the_new_assignment(course):
    assert "everything holds" in course.run("check", "bikes", "--seeds", "1").stderr
