# Model-translated from the English. No native speaker has checked it.

# An import's report. A fault follows its place, as in `Row 4, Email: it is empty.`
at-row = Zeile { $row }: { $fault }
at-cell = Zeile { $row }, { $column }: { $fault }
list-and-more = { $list } und { $count } weitere
count-problems = { $count ->
    [one] { $count } Problem
   *[other] { $count } Probleme
}
count-payslips = { $count ->
    [one] { $count } Gehaltsabrechnung
   *[other] { $count } Gehaltsabrechnungen
}
nothing-imported = Es wurde nichts importiert.
all-here-already = Nichts wurde geändert: Alles ist bereits vorhanden.
was-a-preview = Das war eine Vorschau: Nichts wurde geändert.
imported = Importiert.
left-out = Alles Fehlerhafte wurde ausgelassen ({ $problems }).
file-is-empty = Die Datei ist leer.
too-large-file = Die Datei ist zu groß: Sie hat mehr als { $limit }. Exportieren Sie weniger auf einmal oder weniger Spalten.
limit-rows = { $count } Zeilen
limit-cells = { $count } Zellen
limit-text = { $count } MB Text
limit-payslips = { $count } Gehaltsabrechnungen
limit-pay-lines = { $count } Lohnzeilen
limit-pay-names = { $count } verschiedene Personen und Lohnarten
limit-pay-dates = { $count } Zahltage
not-a-country = { $cell } ist kein Land. Verwenden Sie den zweistelligen Ländercode.
not-a-currency = { $cell } ist kein Währungscode.
cell-too-many-decimals = { $cell } hat mehr Nachkommastellen als { $currency }.
cell-too-large = { $cell } ist zu groß.
too-many-characters = Der Wert ist länger als { $most } Zeichen.
id-shortened = Eine Tabellenkalkulation hat diese Nummer zu { $cell } gekürzt. Exportieren Sie die Datei erneut, mit dieser Spalte als Text.
number-shortened = Eine Tabellenkalkulation hat diese Zahl zu { $cell } gekürzt. Exportieren Sie die Datei erneut, mit allen Stellen.
wrong-date-order = { $cell } ist in der angegebenen Reihenfolge kein Datum.
not-a-date = { $cell } ist kein Datum.
wrong-decimal-mark = { $cell } hat ein anderes Dezimalzeichen als angegeben.
not-a-number = { $cell } ist keine Zahl.
formula-error = Hier steht der Tabellenfehler { $error }.
cell-is-empty = Das Feld ist leer.
balances-imported = Salden: { $count }, davon neu oder geändert: { $changed }
other-balances = Die übrigen sind bereits vorhanden oder älter als die gespeicherten.
no-rows = Die Datei hat unter der Kopfzeile keine Zeilen.
balances-dated-today = Salden ohne Stichtag erhalten das heutige Datum.
too-far-ahead = { $date } liegt mehr als ein Jahr in der Zukunft.
two-balances = { $employee } hat zwei Salden für { $kind }.
one-fiscal-year = Die Datei muss für ein Haushaltsjahr gelten, erkennbar an einer Spalte Effective Date oder einer Überschrift wie "FY27 Lodging Rate".
destinations-valid = Orte: { $count }, gültig von { $from } bis { $to }
not-month-and-day = { $cell } ist keine Angabe von Monat und Tag.
not-a-state = { $cell } ist kein Bundesstaat auf dem US-Festland.
season-incomplete = Eine Saison braucht Beginn und Ende.
cell-not-positive = Der Wert muss größer als null sein.
seasons-overlap = { $place } hat für einige dieser Tage einen anderen Satz.
no-destinations = Die Datei enthält keine Orte.
id-lost-zeros = Niemand hat die Nummer { $id }, aber { $near } gibt es. Vielleicht hat eine Tabellenkalkulation führende Nullen geändert.
unknown-id = Niemand hat die Nummer { $id }.
row-names-other = { $id } ist { $name }, in der Zeile steht aber { $cell }, und das ist { $other }.
unknown-person = Im Portal gibt es { $cell } nicht.
several-people = Mit { $cell } können mehrere gemeint sein: { $people }.
too-wide = Die Datei ist zu breit: Zeile { $row } hat mehr als { $most } Spalten.
cells-out-of-order = Die Arbeitsmappe ist beschädigt: Die Zellen in Zeile { $row } stehen nicht in ihrer Reihenfolge.
unknown-encoding = Das ist kein Text in einer bekannten Kodierung. Speichern Sie die Datei als XLSX oder als CSV in UTF-8.
row-too-long = Zeile { $row } ist länger als 1 MB oder öffnet ein Anführungszeichen, das nie geschlossen wird.
quote-not-closed = Zeile { $row } öffnet ein Anführungszeichen, das nie geschlossen wird.
mapping-names-absent = Die Zuordnung nennt { $columns }. Das gibt es in dieser Datei nicht.
recognised = Erkannt: { $vendor }.
unknown-meaning = Die Zuordnung gibt { $column } die Bedeutung { $meaning }. Zur Auswahl stehen: { $choices }.
row-shifted = Sie hat mehr Zellen als die Kopfzeile. Setzen Sie Werte, die das Trennzeichen enthalten, in Anführungszeichen.
too-many-sheets = Die Arbeitsmappe hat mehr als { $most } Blätter. Speichern Sie das gewünschte als CSV.
no-such-sheet = Dieses Blatt gibt es in der Arbeitsmappe nicht. Sie hat { $sheets }.
workbook-too-large = Die Arbeitsmappe ist entpackt größer als { $most } MB. Speichern Sie sie als CSV oder teilen Sie sie.
workbook-texts-too-large = Die Arbeitsmappe hat mehr als { $most } MB an Texten und Formaten. Speichern Sie sie als CSV oder teilen Sie sie.
workbook-cell-too-large = Die Arbeitsmappe hat eine Zelle oder einen Teil von mehr als { $most } MB.
nothing-imported-for = Es wurde nichts importiert: { $problems }.
not-imported = Nicht importiert
portal-keeps-changing = Andere Änderungen am Portal kamen wiederholt dazwischen. Versuchen Sie es erneut.
is-a-web-page = Das ist eine Webseite, was auch immer der Name sagt. Öffnen Sie sie in einer Tabellenkalkulation und speichern Sie sie als XLSX.
is-a-pdf = Das ist ein PDF. Exportieren Sie denselben Bericht als CSV oder XLSX.
locked-workbook = Diese Arbeitsmappe ist beschädigt oder hat ein Passwort. Speichern Sie sie ohne Passwort als XLSX oder CSV.
unreadable-workbook = Das ist keine lesbare Arbeitsmappe: { $cause }. Speichern Sie sie als XLSX oder CSV.
formulas-without-values = Die Arbeitsmappe enthält Formeln ohne gespeicherte Werte, etwa in Zeile { $row } unter { $column }. Öffnen Sie sie in einer Tabellenkalkulation, speichern Sie sie und importieren Sie sie erneut.
people-are-columns = Die Datei hat eine Spalte je Person und wird daher gedreht gelesen. Zeilennummern zählen hier ihre Spalten.
column-is-refused = { $column } enthält amtliche Kennnummern oder Bankdaten, die das Portal nicht speichert.
row-names-stranger = { $id } ist { $name }, aber in der Zeile steht { $cell }. Wenn das dieselbe Person ist, lassen Sie die Namensspalte aus.
no-standard-rate = Für dieses Jahr gibt es noch keinen Standardsatz. Bitten Sie die IT, ihn in den Einstellungen von { $scheme } zu ergänzen.
no-tier = Es gibt keine Stufe von { $amount }. Bitten Sie die IT, ihre Mahlzeiten in den Einstellungen von { $scheme } zu ergänzen.
claims-now-priced = { $count ->
    [one] Eine Abrechnung, die auf einen Satz wartete, hat nun ihren Betrag.
   *[other] { $count } Abrechnungen, die auf einen Satz warteten, haben nun ihre Beträge.
}
not-the-ecbs-date = { $cell } ist kein Datum, wie die EZB es schreibt, etwa 2026-11-23. Importieren Sie die Datei so, wie sie heruntergeladen wurde.
not-a-rate = { $cell } ist kein Satz.
exchange-rates-between = Wechselkurse vom { $first } bis { $last }
table-lacks-columns = Die Tabelle braucht Spalten für Land, Ort, Tagessatz und Übernachtung, und für beide Enden einer Saison oder keines.
ask-year-of-table = Für welches Jahr gilt diese Tabelle?
ask-month-of-table = Wann wurde diese Tabelle veröffentlicht?
published-on = Veröffentlicht am
