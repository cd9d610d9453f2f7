from lingrade.suite import solution

plot = solution("rates_plot")

plot.mistake(
    "The lines are drawn against 0, 1, 2 and so on. Give `thresholds` as the first argument of `plot`.",
    {"thresholds, sensitivity": "sensitivity", "thresholds, specificity": "specificity"},
)
plot.mistake("The line for the specificity is missing.", {'ax.plot(thresholds, specificity, "--"': "dict(x=0"})
plot.mistake(
    "The legend has the two lines the wrong way round.", {"sensitivity, specificity =": "specificity, sensitivity ="}
)

plot.alternative(
    """
rates_plot, ax = plt.subplots()
caught, cleared = rates(labels, chances, thresholds)
pd.DataFrame({"Cleared": cleared, "Caught": caught}, index=thresholds).plot(ax=ax, xlabel="t", ylabel="rate")
ax.axvline(0.5, color="gray")
"""
)
plot.alternative(
    """
rates_plot, ax = plt.subplots()
for label in (1, 0):
    plt.plot(thresholds, [np.mean((chances[labels == label] >= t) == label) for t in thresholds], ".-")
plt.legend(["Sensitivity", "Specificity"])
plt.xlabel("Threshold")
plt.ylabel("Rate")
plt.show()
"""
)
