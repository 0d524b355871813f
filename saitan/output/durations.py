"""A length of time in words, from a fraction of a second to billions of years."""

from fractions import Fraction

YEAR = 31_557_600  # seconds in 365.25 days
MILLION = 10**6
BILLION = 10**9


def duration(seconds: Fraction) -> str:
    """Such as `0.5s`, `2m07s`, `48d 13h05m03s` or `about 136 years`."""
    # A unit is used from ten of it upwards, so that rounding leaves two figures.
    years = seconds / YEAR
    if years >= 10 * BILLION:
        return f"about {round(years / BILLION):,} billion years"
    if years >= 10 * MILLION:
        return f"about {round(years / MILLION):,} million years"
    if years >= 10:
        return f"about {round(years):,} years"
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour}h{minute:02}m{second:02}s"
    if hours:
        return f"{hour}h{minute:02}m{second:02}s"
    if minutes:
        return f"{minute}m{second:02}s"
    return f"{float(seconds):.3g}s"
