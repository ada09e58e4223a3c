"""Prints what an outside parser reads in a DATEV file: each posting's account, amount, tax key and voucher."""

import json
import sys

from mloda.community.feature_groups.experimental.german_ledger import datev

_, legs = datev.read_batch(sys.argv[1])
rows = zip(legs["Leg"], legs["Konto"], legs["Gegenkonto"], legs["Betrag"], legs["BU-Schlüssel"], legs["Belegfeld 1"])
print(json.dumps([[str(cell) for cell in cells] for leg, *cells in rows if leg == "K"]))
