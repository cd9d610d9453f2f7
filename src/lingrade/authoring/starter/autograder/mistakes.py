"""Optional. A student whose answer behaves like a mistake gets its explanation. `lingrade check` tries them all."""

from lingrade.suite import solution

solution("mean_rides").mistake("That is the median, and not the mean.", {".mean()": ".median()"}, credit="none")
solution("mean_rides").alternative("mean_rides = sum(bikes.rides) / len(bikes)")

solution("by_weather").mistake("`rides` adds the days up, where it should average them.", {'"mean"': '"sum"'})

solution("weather_plot").mistake("The bars count days, where they should show rides.", {'["rides"]': '["days"]'})

solution("slope").mistake("The two points are `2 * by` apart, so divide by that.", {"(2 * by)": "by"})

solution("Centre").mistake("`fit` takes one mean of all columns together. Give `axis=0`.", {"axis=0": ""})
# Using the fitted means is the point of the exercise.
solution("Centre").mistake(
    "`transform` uses the means of its own rows, and not those that were fitted.",
    {"X - self.means_": "X - X.mean(axis=0)"},
    credit="none",
)
