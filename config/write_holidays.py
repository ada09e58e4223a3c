"""Writes holidays.tsv and regions.tsv from the Python package `holidays` (MIT), version 0.111."""

from collections import defaultdict
from pathlib import Path

import holidays

COUNTRIES = "AT AU BE CA CH DE DK ES FI FR GB IE IT LU NL NO NZ PL PT SE US".split()
YEARS = range(2025, 2036)
# The United Kingdom's own list lacks days that nearly everyone there has off.
IN_PLACE_OF_COUNTRY = {"GB": "ENG"}
# A state's own holidays close its offices, but not its banks or most employers.
FEDERAL_ONLY = {"US"}
ENGLISH_NAMES = {
    "DE": {
        "BY": "Bavaria", "HE": "Hesse", "MV": "Mecklenburg-Western Pomerania", "NI": "Lower Saxony",
        "NW": "North Rhine-Westphalia", "RP": "Rhineland-Palatinate", "SN": "Saxony", "ST": "Saxony-Anhalt",
        "TH": "Thuringia",
    }
}


def named_days(country: str, region: str | None) -> list[tuple[str, str, str]]:
    """Each day with its English and its German name."""
    supported = holidays.country_holidays(country).supported_languages
    # Most of Bavaria has 15 August off.
    categories = ("public", "catholic") if (country, region) == ("DE", "BY") else ("public",)
    if country in FEDERAL_ONLY:
        region, categories = None, ("government",)
    english = next((it for it in ("en_GB" if country == "GB" else "en_US", "en_US") if it in supported), None)
    options = {"include_sundays": False} if country == "SE" else {}
    names = [
        getattr(holidays, country)(subdiv=region, years=YEARS, categories=categories, language=language, **options)
        for language in (english, "de" if "de" in supported else english)
    ]
    return [(day.isoformat(), name, names[1][day]) for day, name in sorted(names[0].items())]


def main() -> None:
    holiday_rows, region_rows = [], []
    for country in COUNTRIES:
        calendar = holidays.country_holidays(country)
        regions_of = defaultdict(list)
        for region in ["-", *calendar.subdivisions]:
            for day in named_days(country, IN_PLACE_OF_COUNTRY.get(country) if region == "-" else region):
                regions_of[day].append(region)
        days_of = defaultdict(list)
        for (day, english, german), regions in sorted(regions_of.items()):
            where = "" if len(regions) > len(calendar.subdivisions) else ",".join(regions)
            days_of[where, english, "" if german == english else german].append(day)
        holiday_rows += ["\t".join([country, *key, " ".join(days)]) for key, days in days_of.items()]
        for region, names in calendar.get_subdivision_aliases().items():
            english = [ENGLISH_NAMES[country][region]] if region in ENGLISH_NAMES.get(country, {}) else []
            region_rows.append("\t".join([country, region, *sorted(names, key=len, reverse=True), *english]))
    for name, rows in [("holidays.tsv", holiday_rows), ("regions.tsv", region_rows)]:
        Path(__file__).with_name(name).write_text("\n".join(rows) + "\n", encoding="utf-8")


main()
