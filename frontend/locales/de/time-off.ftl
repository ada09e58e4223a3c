home = Start
hello = Hallo, { $name }
next-pay = Nächster Zahltag
days-from-now = { $days ->
    [one] In { $days } Tag
   *[other] In { $days } Tagen
}
next-day-off = Nächster freier Tag
needs-you = Wartet auf Sie
nothing-needs-you = Nichts wartet auf Sie.
away-this-week = In den nächsten sieben Tagen abwesend
time-off = Urlaub
book-time-off = Urlaub beantragen
booked-elsewhere = Urlaub wird im Personalsystem beantragt und storniert.
no-balances = Es wurden keine Urlaubssalden importiert.
about-amount = etwa { $amount }
units-free = { $unit } frei
units-on = { $unit } am { $date }
balance-on = Saldo { $amount } am { $date }
amount-booked = { $amount } danach gebucht
amount-requested = { $amount } beantragt, noch nicht genehmigt
amount-used = { $amount } genommen
amount-carried-over = { $amount } übertragen
amount-expiring = { $amount } vor dem Verfall
amount-expires = { $amount } vor dem Verfall am { $date }
expiry-on = Verfallsdatum { $date }
free-is-unknown = Was nach Ihren Buchungen bleibt, steht im Personalsystem
your-absences = Ihre Abwesenheiten
nothing-booked = Nichts gebucht
absences-unknown = Buchungen wurden nicht importiert.
absence-requested = Beantragt
absence-cancelled = Storniert oder abgelehnt
days-off = Feiertage
company-day = Betrieb
holidays-unknown = Dem Portal fehlen die Feiertage für dieses Land oder diese Jahre. Die Personalabteilung kann sie ergänzen.
region-unknown = Ihre Daten nennen keine Region, regionale Feiertage können daher abweichen.
who-is-away = Wer abwesend ist
nobody-is-away = In Ihrem Team ist niemand abwesend.
earlier = Früher
later = Später
other-dates = Anderer Zeitraum
range-of-two-years = Geben Sie einen Tag ab dem ersten an, höchstens zwei Jahre danach.
team = Team
count-reports = { $count ->
    [one] { $count } Person im Team
   *[other] { $count } Personen im Team
}
no-reports = Niemand berichtet an Sie.
count-years = { $count ->
    [one] { $count } Jahr
   *[other] { $count } Jahre
}
count-months = { $count ->
    [one] { $count } Monat
   *[other] { $count } Monate
}
anniversary-on = Jubiläum { $date }
next-absence = Nächste Abwesenheit
away-until = Abwesend bis { $date }
org-chart = Organigramm
direct-reports = Direkt unterstellt
reports-to = Berichtet an { $manager }
nobody-has-that-name = Niemand heißt genau so. Suchen Sie nach einem Teil des Namens.
time-off-hint = Welche Salden Führungskräfte sehen, und betriebsfreie Tage
holiday-types-hint = Führungskräfte sehen die Salden ihres Teams nur für die Arten, die Sie als Urlaub markieren.
managers-see-it = Urlaub: Die Führungskraft sieht den Saldo
only-owner-sees-it = Nur die Person selbst sieht den Saldo
mark-as-holiday = Als Urlaub markieren
hide-from-managers = Vor Führungskräften verbergen
place-is-unknown = Das Portal kennt keine eigenen Feiertage für { $place } (Personen: { $count }). Ergänzen Sie sie unten, oder korrigieren Sie die Spalte Region.
company-days = Eigene Tage des Unternehmens
company-days-hint = Feiertage bringt das Portal mit. Ergänzen Sie eigene freie Tage, oder machen Sie einen Feiertag zum Arbeitstag.
day-kind = Es ist
day-kind-company = Ein betriebsfreier Tag
day-kind-public = Ein Feiertag
day-kind-working = Ein Arbeitstag
only-in-country = Nur in diesem Land
only-in-region = Nur in dieser Region davon
add-day = Diesen Tag hinzufügen
not-a-region = „{ $text }“ ist keine Region dieses Landes, die das Portal kennt. Verwenden Sie ein Kürzel wie BY, SCT oder CA.
name-the-day = Geben Sie dem Tag einen Namen mit bis zu { $length } Zeichen.
too-many-company-days = Es darf { $count } solcher Tage geben. Entfernen Sie zuerst einige.
absences = Abwesenheiten
region = Region, für Feiertage
field-region = Region
leave-used = Genommen
leave-booked = Geplant
leave-carried-over = Übertrag
leave-expiring = Menge, die verfällt
leave-expires-on = Verfallsdatum
meaning-length = Tage oder Stunden
meaning-approval = Genehmigungsstatus
looks-like-absences = Das sieht nach einer Liste von Abwesenheiten aus.
may-hold-last-days = Sie enthält Datumsangaben.
may-hold-statuses = Sie sagt vielleicht, welche Abwesenheiten genehmigt sind.
figures-left-out = Einige Angaben neben den Salden waren nicht lesbar und entfallen, die erste in Zeile { $row } von { $column }.
ask-bookings = Sind künftige Buchungen von den Urlaubssalden schon abgezogen?
bookings-example = Jemand hat 20 Tage und 5 davon für nächsten Monat gebucht. Was zeigt Ihr Export der Salden?
bookings-not-deducted = 20: Nur vergangene Tage sind abgezogen
bookings-deducted = 15: Auch Buchungen sind abgezogen
ask-holiday = Ist { $name } Urlaub? Sie können das auch später angeben.
ask-balance = Von welchem Saldo geht { $name } ab?
draws-on-no-balance = Von keinem
ask-absence-status = Was bedeutet der Status { $word }?
not-a-length = { $amount } ist zu viel für eine Abwesenheit.
absence-ends-early = Sie endet vor ihrem Beginn.
absence-too-long = Sie dauert länger als fünf Jahre. Prüfen Sie ihre Daten.
absences-imported = Abwesenheiten: { $count } vom { $first } bis { $last }, davon neu oder geändert: { $changed }
absences-removed = Entfernt, da verschoben oder storniert: { $count }
ask-missing-absences = { $count ->
    [one] Eine Abwesenheit aus einer früheren Datei fehlt in dieser. Warum?
   *[other] { $count } Abwesenheiten aus einer früheren Datei fehlen in dieser. Warum?
}
they-were-cancelled = Storniert: entfernen
absences-are-partial = Diese Datei enthält nur einen Teil: behalten
corrections-unplaced = { $count ->
    [one] Eine negative Zeile korrigiert keine Abwesenheit dieser Datei und storniert nur eine gespeicherte an denselben Tagen.
   *[other] { $count } negative Zeilen korrigieren keine Abwesenheit dieser Datei und stornieren nur gespeicherte an denselben Tagen.
}
