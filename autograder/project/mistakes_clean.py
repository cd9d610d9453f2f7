import pandas as pd

from autograder.project.biopsies import FEATURES
from lingrade.suite import alternative, solution

clean = solution("clean")

clean.mistake("Biopsies that were entered twice are still there twice.", {'.drop_duplicates("id")': ""})
clean.mistake(
    "Only rows that agree in every column are dropped, but a repeat may be spelt differently. Go by `id`.",
    {'drop_duplicates("id")': "drop_duplicates()"},
)
clean.mistake(
    "Every copy of a repeated biopsy is dropped. Keep one.",
    {'drop_duplicates("id")': 'drop_duplicates("id", keep=False)'},
)
clean.mistake(
    "Rows with no diagnosis are kept, as if they were benign. Drop them.",
    {'.dropna(subset="diagnosis")': '.fillna({"diagnosis": "B"})'},
)
clean.mistake("A diagnosis with a space before it is read as benign. Use `.str.strip()`.", {".str.strip()": ""})
clean.mistake("`-1` is kept as a measurement, but it marks a missing one.", {"table.replace(-1, np.nan)": "table"})
clean.mistake(
    "The south lab's `-1` is divided by 100 before it is looked for, and stays as -0.01. Mark the gaps first.",
    {"table = table.replace(-1, np.nan)": "", "return table": "return table.replace(-1, np.nan)"},
)
clean.mistake("The south lab's smoothness is still in percent.", {"/= 100": "/= 1"})
clean.mistake(
    "Percentages are picked out by their size, which fails in other units. Go by `lab`.",
    {'rows["lab"] == "south"': 'table["smoothness"] > 1'},
)
clean.mistake(
    "Rows with a missing measurement are dropped. Keep them, with NaN.", {"return table": "return table.dropna()"}
)
# Which repairs must wait until after the split is the point of the exercise.
clean.mistake(
    "The gaps are filled with medians of the whole table, so the test rows leak into training. Leave them as NaN.",
    {"return table": "return table.fillna(table[FEATURES].median())"},
    credit="none",
)


@alternative("clean")
def column_by_column(raw):
    table = raw[raw["diagnosis"].notna()].copy()
    table["malignant"] = table["diagnosis"].apply(lambda text: text.strip().upper() in ("M", "MALIGNANT"))
    for column in FEATURES:
        table[column] = pd.to_numeric(table[column], errors="coerce")
        table.loc[table[column] < 0, column] = float("nan")
    table["smoothness"] = table["smoothness"].where(table["lab"] != "south", table["smoothness"] * 0.01)
    return table.drop(columns=["lab", "diagnosis"]).groupby("id").first()


clean.alternative(
    {
        'drop_duplicates("id")': 'drop_duplicates("id", keep="last")',
        "astype(float)": 'astype(float).astype("Float64")',
        'spelling.str.startswith("m").astype(int)': 'spelling.map({"m": 1.0, "malignant": 1.0, "b": 0, "benign": 0})',
        'rows["split"]': 'rows["split"].astype("category")',
    }
)
