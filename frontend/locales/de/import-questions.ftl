# Model-translated from the English. No native speaker has checked it.

# What an import asks, with its evidence and its answers.
count-questions = { $count ->
    [one] { $count } Frage ist offen
   *[other] { $count } Fragen sind offen
}
answer-yes = Ja
answer-no = Nein
ask-about-each = Für jede Person einzeln fragen
ask-problems = Was soll mit den fehlerhaften Zeilen geschehen?
import-nothing = Nichts importieren, bis sie korrigiert sind
import-the-rest = Auslassen und den Rest importieren
looks-like-pay = Das sieht nach Gehaltsdaten aus. Ist es die richtige Datei?
looks-like-leave = Das sieht nach Urlaubsguthaben aus. Ist es die richtige Datei?
looks-like-rates = Das sieht nach Reisekostensätzen aus. Ist es die richtige Datei?
import-all-the-same = Ja, trotzdem als „{ $kind }“ importieren
ask-sheet = Welches Tabellenblatt ist gemeint?
sheet-with-rows = { $name } ({ $count ->
    [one] { $count } Zeile
   *[other] { $count } Zeilen
})
ask-source = Aus welcher Quelle stammt diese Datei?
new-source = Neu: { $name }
name-of-new-source = Oder eine neue Quelle benennen
fits-several-sources = Sie passt zu { $sources }.
source-paid-none-of-them = Sie hat die Spalten von { $source }, wo bisher keine dieser Personen vorkam.
source-links-other = Sie hat die Spalten von { $source }, wo die Nummer { $number } zu { $name } gehört. Hier kann es { $other } sein.
source-of-other-kind = Die Quelle { $source } ist für „{ $kind }“. Wählen Sie einen anderen Namen.
ask-field = Welche Spalte ist „{ $field }“?
header-row-has = Zeile { $row } enthält { $columns }.
column-missing = Keine Spalte ist „{ $field }“.
ask-column = Was ist die Spalte { $column }?
ask-line = Was ist die Lohnart { $line }?
two-columns = Sowohl { $one } als auch { $other } könnten „{ $meaning }“ sein, aber nur eine kann es. Was ist die zweite?
holds-names = Sie enthält Namen von Personen im Portal.
holds-ids = Sie enthält Personalnummern von Personen im Portal.
holds-addresses = Sie enthält E-Mail-Adressen, mit denen man sich anmeldet.
holds-months = Sie enthält Monate.
holds-line-amounts = Jede Person hat mehrere Zeilen, und diese Spalte enthält darin eine Zahl.
ask-continuation = Gehören Zeilen ohne Namen zur Person darüber?
rows-name-nobody = Die Zeilen { $rows } nennen niemanden.
ask-summaries = Fassen die Zeilen unter { $heading } nur frühere zusammen?
leave-them-out = Ja, auslassen
they-are-payslips = Nein, es sind Abrechnungen
ask-date-order = Was steht in den Daten dieser Datei zuerst?
ask-decimal-mark = Welches Dezimalzeichen hat diese Datei?
decimal-point = Punkt, wie in 1,234.56
decimal-comma = Komma, wie in 1.234,56
mixed-spellings = { $column } mischt zwei Schreibweisen: { $one } in Zeile { $row } und { $other } in Zeile { $other_row }.
two-readings = Zeile { $row }, { $column }: { $cell } lässt sich auf zwei Arten lesen, und nichts in der Datei sagt, auf welche.
ask-unit = In welcher Einheit sind diese Guthaben?
largest-balance = Die Datei sagt es nicht. Ihr größtes Guthaben ist { $balance }.
in-days = Tage
in-hours = Stunden
ask-currency = In welcher Währung sind diese Zahlungen?
file-has-amount = Die Datei enthält Beträge wie { $cell }.
record-has-no-currency = Der Datensatz von { $name } nennt weder Währung noch Land.
record-has-currency = Der Datensatz von { $name } nennt { $currency }.
ask-pay-date = Die Datei nennt keinen Zahltag. Wann wird gezahlt?
at-period-end = Am letzten Tag jedes Zeitraums, etwa am { $date }
ask-far-date = Der Zahltag { $date } liegt mehr als ein Jahr in der Zukunft. Stimmt er?
digits-swapped = Nein, gemeint ist der { $date }
date-is-right = Ja, er stimmt
ask-employer = Welcher Arbeitgeber zahlt?
ask-pay-days = An welchen Tagen wird gezahlt?
ask-run-kind = Was für eine Zahlung ist das?
is-regular-pay = Reguläres Gehalt
is-extra-payment = Eine Sonderzahlung
is-opening-totals = Bisherige Jahressummen
others-add-up-to-it = Die anderen Beträge ergeben zusammen diesen.
adds-to-net = Der Betrag erhöht das Netto.
taken-from-net = Der Betrag mindert das Netto.
no-part-of-net = Das Netto ergibt sich ohne diesen Betrag.
equals-column = Das Netto ergibt sich ohne diesen Betrag, und er ist gleich { $column }.
is-made-of = Das Netto ergibt sich ohne diesen Betrag, und er setzt sich aus { $columns } zusammen.
gross-beside-earnings = Der Betrag erhöht das Netto neben anderen Bezügen, ist also nicht das ganze Brutto.
in-gross-and-not-in-net = Der Betrag zählt zum Brutto und wird nicht ausgezahlt.
gross-is-not-the-earnings = Der Betrag ist nicht die Summe der Bezüge, obwohl diese das Netto ergeben.
no-sum-gives-net = Keine Summe der Beträge ergibt das Netto der Datei, also lässt es sich nicht errechnen.
is-part-of-gross = Der Betrag ist Teil des Bruttos. Die Datei hat kein Netto, an dem sich das prüfen ließe.
no-net-to-check = Die Datei hat kein Netto, an dem sich das prüfen ließe.
answer-does-not-add-up = Mit { $name } als „{ $meaning }“ gehen die Abrechnungen nicht auf. { $evidence }
ask-signs = Die meisten Steuern und Abzüge sind negativ, und kein Netto zeigt, was das bedeutet. Mindern sie das Gehalt?
they-reduce-pay = Ja, sie mindern das Gehalt
they-are-refunds = Nein, es sind Erstattungen
ask-rounding = Einige Abrechnungen verfehlen ihre Summen um ein oder zwei Cent. Ist das Rundung?
rounding-example = Bei { $name }: { $fault }
show-as-rounding = Ja, die Differenz als Zeile „Rundung“ zeigen
refuse-those-payslips = Nein, diese Abrechnungen sind falsch
ask-overlap = Einige dieser Personen haben am { $date } bereits eine Zahlung. Korrigiert diese Datei sie, oder kommt sie hinzu?
overlap-evidence = Lauf { $run } zahlt { $count } von ihnen netto { $before }. Diese Datei zahlt ihnen { $now }.
run-in-other-currency = Lauf { $run } zahlt { $employee } in { $currency }, diese Datei würde in { $other } zahlen. Prüfen Sie die Währung.
it-corrects-run = Sie korrigiert Lauf { $run }. Wer nicht darin steht, behält seine Abrechnung
it-is-an-extra-payment = Sie ist eine Sonderzahlung
it-is-regular-beside = Sie ist reguläres Gehalt, ohne jene Sonderzahlung
ask-numbering = Wessen Nummern verwendet diese Datei?
number-is-either = { $number } ist die Personalnummer von { $one } und die Abrechnungsnummer von { $other }.
payroll-numbers = Eigene Nummern der Abrechnungsstelle
employee-ids = Personalnummern des Portals
ask-names = Diese Personen wurden anhand ihres Namens gefunden. Stimmen die Zuordnungen?
all-are-right = Ja, merken
name-taken-to-be = { $name } wird { $person } zugeordnet.
id-with-facts = { $id } ({ $facts })
ask-person = Wer ist { $name }?
number-was = Diese Nummer gehörte bisher zu { $name }.
unknown-number = Niemand hat die Abrechnungsnummer { $number }.
ask-leaver-column = Die Spalte { $column } könnte sagen, wer ausgetreten ist. Was ist sie?
column-holds = Sie enthält { $values }.
ask-status = Was bedeutet { $word } unter { $column }?
ask-star = Was bedeutet ein Stern neben einem Namen?
they-work-here = Beschäftigt
they-have-left = Ausgetreten
ask-past-last-days = Diese Personen sind als aktiv geführt, aber ihr Austrittsdatum ist vorbei. Was stimmt?
ask-past-last-day = Als aktiv geführt, aber nach dem Austrittsdatum: { $person }. Was stimmt?
ask-returner = { $person } ist ausgetreten und steht in dieser Datei. Ist die Person zurück?
stays-inactive = Nein, sie bleibt inaktiv
is-back = Ja, sie darf sich wieder anmelden
ask-missing = { $count ->
    [one] { $count } Person im Portal steht
   *[other] { $count } Personen im Portal stehen
} nicht in dieser Datei. Warum?
file-is-partial = Die Datei enthält nur einen Teil der Belegschaft, sie bleiben unverändert
ask-many-leavers = Das würde { $count } von { $active } aktiven Personen deaktivieren, jetzt oder innerhalb eines Monats. Sind sie wirklich ausgetreten?
some-are-missing = { $count ->
    [one] { $count } davon fehlt
   *[other] { $count } davon fehlen
} nur in der Datei.
they-really-have-left = Ja, deaktivieren
ask-last-admin = Damit hätte das Portal keinen Admin mehr: { $names }. Fortfahren?
last-admin-consequence = Niemand könnte Personen importieren, bis die IT einen neuen Admin benannt hat.
go-ahead = Ja, fortfahren
ask-reused-id = Die Personalnummer { $id } hat einen neuen Namen und eine neue Adresse. Wer sie hat, sieht ihre Gehälter und Anträge. Ist es dieselbe Person?
in-the-portal = Im Portal: { $person }
in-the-file = In der Datei: { $person }
is-same-person = Ja, es ist dieselbe Person
is-another-person = Nein, diese Zeile auslassen. Eine neue Person braucht eine neue Nummer
holds-other-amounts = Sie enthält eine Zahl in den Zeilen, in denen die Spalte davor keine hat.
each-person-has-one-row = Jede Person hat eine Zeile, also hat vielleicht jede Abwesenheitsart eine Spalte.
holds-dates = Sie enthält Daten, und keine andere Spalte ist der Zahltag.
ask-section = Was sagt die Überschrift { $heading } über die Personen darunter?
ask-empty-status = Was bedeutet eine leere Zelle unter { $column }?
is-total-with-unlisted = Der Betrag ist größer als die Spalten seiner Art zusammen, und das Netto geht mit ihm auf.
is-inside-total = Der Betrag ist ein Teil von { $column }.
lowers-the-gross = Der Betrag wird vor dem Brutto abgezogen.
name-is-matched-twice = { $name } steht auch in einer anderen Zeile, und es könnten zwei Personen sein.
