# Model-translated from the English. No native speaker has checked it.

travel-and-expenses = Reisen und Auslagen
owed = Abgerechnet und noch nicht ausgezahlt
owed-partly-approved = Abgerechnet und noch nicht ausgezahlt, davon { $approved } genehmigt
no-travel = Noch keine Reisen oder Abrechnungen. Legen Sie unten eine an oder fragen Sie einfach.
new-claim = Neue Abrechnung
what-for = Wofür ist sie?
start-claim = Abrechnung anlegen
new-trip = Neue Reise
save-trip = Reise speichern
what-can-i-spend = Was darf ich ausgeben?
estimate = Berechnen
destination = Reiseziel
purpose = Zweck
leaving = Abreise
returning = Rückreise
left = Abgereist
back = Zurück am
estimated-cost = Geschätzte Kosten
estimated-cost-in = Geschätzte Kosten in { $currency }
claim-expenses = Auslagen abrechnen

scheme-gsa = US-Tagegeld nach GSA
scheme-german = Verpflegungspauschale Inland
standard-rate = Standardsatz
for-meals = Für Verpflegung und Nebenkosten
for-lodging = Höchstens für Übernachtung, ohne Steuern
day = Tag
source = Quelle: { $sources }
request-this-trip = Diese Reise beantragen
every-day = Alle Tage
day-trip = Eintägige Reise
first-day = Anreisetag
full-day = Ganzer Tag
last-day = Abreisetag
day-too-short = Keine Pauschale bis { $hours } Stunden
day-counted-with-other = Beim anderen Tag berücksichtigt
breakfast = Frühstück
lunch = Mittagessen
dinner = Abendessen
breakfast-in-sentence = Frühstück
lunch-in-sentence = Mittagessen
dinner-in-sentence = Abendessen
less-meal = abzüglich { $meal } { $amount }
employer-meal-kept = { $meal } vom Arbeitgeber nicht abgezogen
conference-meal-kept = { $meal } der Veranstaltung nicht abgezogen
hotel-meal-kept = { $meal } im Hotel nicht abgezogen
carrier-meal-kept = { $meal } an Bord nicht abgezogen
but-at-least = jedoch mindestens { $amount }
distance-at-rate = { $distance } { $unit } × { $rate }
times = { $one } × { $other }
divided = { $one } ÷ { $other }
left-and-back = Abreise { $left }, Rückkehr { $back } · { $days }
as-charged = { $amount } wie abgebucht

category-airfare = Flug
category-lodging = Übernachtung
category-meals = Verpflegung
category-ground = Bahn, Bus, Taxi
category-mileage = Kilometergeld
category-per-diem = Tagegeld
category-other = Sonstiges
edit-lines = Posten bearbeiten
title = Titel
take-off-trip = Diese Abrechnung von der Reise { $trip } lösen
line-number = Posten { $line }
remove-line = Posten { $line } entfernen
note = Notiz
description = Beschreibung
date = Datum
category = Kategorie
amount = Betrag
distance = Strecke
distance-in = Strecke in { $unit }
journey = Fahrt
add-expense = Auslage hinzufügen
add-mileage = Fahrt hinzufügen
add-per-diem = Tagegeld hinzufügen
meals-come-later = Nach dem Speichern können Sie gestellte Mahlzeiten angeben.
provided-meals = Gestellte Mahlzeiten
from-employer = Arbeitgeber
from-conference = Veranstaltung
from-hotel = Hotel
from-carrier = An Bord
another-currency = Andere Währung
currency-code = Währungscode
charged-in = Abgebucht in { $currency }
rate-per-unit = Oder { $currency } je Einheit
units-per = Oder Einheiten je { $currency }
save-claim = Abrechnung speichern
receipts = Belege
receipt-is-for = Der Beleg gehört zu

flag-over-limit = Posten { $line } liegt über der Grenze von { $limit } für { $category }.
flag-converted-allowance = Posten { $line } ist eine Pauschale in anderer Währung, umgerechnet nach eigener Angabe.
flag-meal-with-per-diem = Posten { $line } ist eine Mahlzeit an einem Tag mit Tagegeld.
flag-in-future = Posten { $line } liegt in der Zukunft.
flag-late = Posten { $line } wird nach mehr als { $days } Tagen abgerechnet.
flag-repeats-claim = Posten { $line } steht womöglich schon in { $claim }.
flag-repeats-line = Posten { $line } wiederholt womöglich Posten { $other }.
flag-over-lodging-cap = Die Übernachtung für { $spent } liegt über der Grenze von { $cap } (ohne Steuern) für diese Nächte.
lines-need-receipts = { $count ->
    [one] Posten { $lines } braucht einen Beleg
   *[other] Die Posten { $lines } brauchen Belege
}
flag-needs-receipts = { $need }.
flag-shared-receipt = Einer der Belege hängt auch an { $claim }.
flag-trip-not-approved = Die zugehörige Reise { $trip } ist nicht genehmigt.
flag-payslip-taken-back = Sie stand auf einer Gehaltsabrechnung, die zurückgenommen wurde. Prüfen Sie, ob das Geld überwiesen ist.
flag-payslip-pays-unapproved = Sie wird mit dem Gehalt erstattet, obwohl sie nicht genehmigt ist.
flag-payslip-pays-early = Sie steht schon auf einer Gehaltsabrechnung und kommt in keinen Zahlungslauf.
flag-payslip-in-other-currency = Sie wird mit dem Gehalt in anderer Währung erstattet.
flag-payslip-pays-less = Mit dem Gehalt wird weniger erstattet als abgerechnet.
flag-payslip-pays-more = Mit dem Gehalt wird mehr erstattet als abgerechnet.

ready-to-export = Genehmigt und bereit zum Export: { $claims }
nothing-to-export = Keine genehmigte Abrechnung wartet auf den Export.
create-batch = Zahlungslauf anlegen
batch-number = Zahlungslauf { $number }
total-in-claims = { $total } ({ $claims })
paid-by-payslip = Abzüglich { $totals }, mit dem Gehalt erstattet und nicht in der Datei
download-csv = CSV herunterladen
paid-on = Ausgezahlt am { $date }
mark-paid = Als ausgezahlt markieren
marking-paid = Alle Betroffenen erfahren damit, dass ihr Geld unterwegs ist. Das lässt sich nicht rückgängig machen.
mark-batch-paid = Zahlungslauf { $number } ist ausgezahlt
scheme-state = US-Tagegeld im Ausland
scheme-german-abroad = Deutsches Auslandstagegeld
scheme-hmrc = HMRC-Pauschalen
mileage-irs = US-Meilensatz
mileage-hmrc = Britischer Meilensatz
mileage-german = Kilometerpauschale, Pkw
mileage-german-motorcycle = Kilometerpauschale, Motorrad
mileage-rate = Satz
usual-rate = Der übliche
actual-costs = Tatsächliche Kosten
no-allowance-applies = Für diese Reise gilt keine Pauschale. Rechnen Sie Ihre tatsächlichen Kosten mit Belegen ab.
up-to-each-line = Bis { $amount } je Posten
domestic-rate = Inlandssatz
general-rate-of = { $country }, allgemeiner Satz
stand-in-rate-of = Nicht aufgeführt, daher der Satz für { $country }
rate-for-other-countries = Satz für nicht aufgeführte Länder
in-flight-rate-of = Flugtag, zum Satz für { $country }
day-by-hours = { $hours ->
    [one] { $hours } Stunde unterwegs
   *[other] { $hours } Stunden unterwegs
}
day-by-hours-past-evening = { $hours ->
    [one] { $hours } Stunde unterwegs, nach 20 Uhr
   *[other] { $hours } Stunden unterwegs, nach 20 Uhr
}
day-all-meals-provided = Alle Mahlzeiten wurden gestellt
at-reference-rate = { $amount }, EZB-Kurs vom { $date }
awaits-rate = Die Buchhaltung wurde nach dem Satz gefragt
no-rate-yet = Satz fehlt
country-if-abroad = Land, falls im Ausland
no-overnight-stay = Über Mitternacht, ohne Übernachtung
more-stops = Weitere Orte oder spätere Ankunft
stop-number = Halt { $number }
stop-place = Ort
stop-country = Land des Orts
arrival = Ankunft
change-journey = Mahlzeiten und Orte
claim-this = Abrechnen
amount-in = Betrag in { $currency }
conversion-hint = Erstattet wird, was abgebucht wurde. Mit der Währung allein gilt der EZB-Tageskurs, sofern die Buchhaltung ihn importiert hat.
vat-and-more = Umsatzsteuer, Kostenstelle und Teilnehmende
vat-part = Umsatzsteuer, Teil { $number }
vat-rate = USt. %
vat-gross = Auf diesen Teil
vat-printed = USt. laut Beleg
vat-hint = Der Satz genügt, wenn er für den ganzen Betrag gilt. Ein Teil enthält seine Steuer.
expense-cost-center = Kostenstelle
attendees = Teilnehmende
includes-vat = USt. { $amount }
on-cost-center = Kostenstelle { $name }
with-attendees = Mit { $names }
reduced-from = Gekürzt von { $amount }: { $reason }
for-trip = Zur Reise { $id }
copy-to-new-claim = In neue Abrechnung kopieren
add-receipt = Foto oder PDF hinzufügen
receipts-for-no-line = Belege ohne Posten
named-receipt-is-for = { $name } gehört zu
flag-needs-more-receipts = { $need }. { $attached ->
    [one] Ein Beleg gehört zu keinem Posten.
   *[other] { $attached } Belege gehören zu keinem Posten.
}
flag-awaits-rate = Posten { $line } hat erst einen Betrag, wenn die Buchhaltung seinen Satz einträgt.
flag-other-countrys-scheme = Posten { $line } verwendet die Sätze eines anderen Landes.
flag-above-reference = Posten { $line } ist { $percent } % über dem EZB-Kurs umgerechnet.
flag-below-reference = Posten { $line } ist { $percent } % unter dem EZB-Kurs umgerechnet.
flag-rates-disagree = Der Kurs von Posten { $line } weicht um mehr als 5 % von dem in Posten { $other } ab.
creating-batch = Damit kommen { $totals } in { $batches ->
    [one] einen Zahlungslauf.
   *[other] { $batches } Zahlungsläufe, nach Arbeitgeber und Währung.
}
create-this-batch = { $batches ->
    [one] Diesen Zahlungslauf anlegen
   *[other] Diese Zahlungsläufe anlegen
}
see-claims = Abrechnungen
set-cut-off = Stichtag setzen
only-approved-by = Nur genehmigt bis
approved-by-day = Genehmigt bis { $date }
apply-cut-off = Anwenden
for-the-books = Für die Buchhaltung
next-batch = Nächster Zahlungslauf
