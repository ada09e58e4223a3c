# Model-translated from the English. No native speaker has checked it.

# An import's report. A fault follows its place, as in `Row 4, Email: it is empty.`
at-row = Zeile { $row }: { $fault }
at-cell = Zeile { $row }, { $column }: { $fault }
list-and-more = { $list } und { $count } weitere
one-or-other = { $one } oder { $other }
count-problems = { $count ->
    [one] { $count } Problem
   *[other] { $count } Probleme
}
count-payslips = { $count ->
    [one] { $count } Gehaltsabrechnung
   *[other] { $count } Gehaltsabrechnungen
}
nothing-imported = Es wurde nichts importiert.
nothing-imported-for = Es wurde nichts importiert: { $problems }. Korrigieren Sie die Daten, oder importieren Sie den Rest mit --skip-invalid.
all-here-already = Nichts wurde geändert: Alles ist bereits vorhanden.
was-a-preview = Das war eine Vorschau: Nichts wurde geändert.
imported = Importiert.
left-out = Alles Fehlerhafte wurde ausgelassen ({ $problems }).
not-imported = nicht importiert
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
mixed-spellings = { $column } mischt zwei Schreibweisen: { $one } in Zeile { $row } und { $other } in Zeile { $other_row }. Geben Sie die richtige mit { $option } an.
two-readings = Zeile { $row }, { $column }: { $cell } lässt sich auf zwei Arten lesen, und nichts in der Datei entscheidet das. Geben Sie { $option } an.
wrong-date-order = { $cell } ist in der angegebenen Reihenfolge kein Datum.
not-a-date = { $cell } ist kein Datum.
wrong-decimal-mark = { $cell } hat ein anderes Dezimalzeichen als angegeben.
not-a-number = { $cell } ist keine Zahl.
formula-error = Hier steht der Tabellenfehler { $error }.
cell-is-empty = Das Feld ist leer.
balances-imported = Salden: { $count }, davon neu oder geändert: { $changed }
other-balances = Die übrigen sind bereits vorhanden oder älter als die gespeicherten.
no-rows = Die Datei hat unter der Kopfzeile keine Zeilen.
no-unit-column = Es gibt keine Spalte für die Einheit. Salden werden deshalb als Tage angezeigt.
balances-dated-today = Salden ohne Stichtag erhalten das heutige Datum.
too-far-ahead = { $date } liegt mehr als ein Jahr in der Zukunft.
two-balances = { $employee } hat zwei Salden für { $kind }.
one-fiscal-year = Die Datei muss für ein Haushaltsjahr gelten, erkennbar an einer Spalte Effective Date oder einer Überschrift wie "FY27 Lodging Rate".
destinations-valid = Orte: { $count }, gültig von { $from } bis { $to }
no-standard-rate = Für dieses Jahr gibt es noch keinen Standardsatz. Tragen Sie ihn in config/portal.toml unter [schemes.{ $scheme }] ein.
not-month-and-day = { $cell } ist keine Angabe von Monat und Tag.
not-a-state = { $cell } ist kein Bundesstaat auf dem US-Festland.
season-incomplete = Eine Saison braucht Beginn und Ende.
cell-not-positive = Der Wert muss größer als null sein.
no-tier = Es gibt keine Stufe zu { $amount }. Tragen Sie ihre Mahlzeiten in config/portal.toml unter [schemes.{ $scheme }] ein.
seasons-overlap = { $place } hat für einige dieser Tage einen anderen Satz.
no-destinations = Die Datei enthält keine Orte.
id-lost-zeros = Niemand hat die Nummer { $id }, aber { $near } gibt es. Vielleicht hat eine Tabellenkalkulation führende Nullen geändert.
unknown-id = Niemand hat die Nummer { $id }.
row-names-other = { $id } ist { $name }, in der Zeile steht aber { $cell }, und das ist { $other }.
row-names-stranger = { $id } ist { $name }, in der Zeile steht aber { $cell }. Ist es dieselbe Person, lassen Sie die Namensspalte per Zuordnungsdatei aus.
unknown-person = Im Portal gibt es { $cell } nicht.
several-people = Mit { $cell } können mehrere gemeint sein: { $people }.
too-wide = Die Datei ist zu breit: Zeile { $row } hat mehr als { $most } Spalten.
cells-out-of-order = Die Arbeitsmappe ist beschädigt: Die Zellen in Zeile { $row } stehen nicht in ihrer Reihenfolge.
old-workbook = Diese Arbeitsmappe ist alt oder mit einem Kennwort geschützt. Speichern Sie sie ohne Kennwort als XLSX oder CSV.
is-a-pdf = Das ist ein PDF. Exportieren Sie CSV oder XLSX, und hängen Sie PDFs mit `import documents` an.
unknown-encoding = Das ist kein Text in einer bekannten Kodierung. Speichern Sie die Datei als XLSX oder als CSV in UTF-8.
row-too-long = Zeile { $row } ist länger als 1 MB oder öffnet ein Anführungszeichen, das nie geschlossen wird.
quote-not-closed = Zeile { $row } öffnet ein Anführungszeichen, das nie geschlossen wird.
several-sheets = Mehrere Blätter kommen infrage: { $sheets }. Wählen Sie eines mit --sheet.
mapping-names-absent = Die Zuordnung nennt { $columns }. Das gibt es in dieser Datei nicht.
recognised = Erkannt: { $vendor }.
unknown-meaning = Die Zuordnung gibt { $column } die Bedeutung { $meaning }. Zur Auswahl stehen: { $choices }.
two-columns = Zwei Spalten, darunter { $column }, könnten { $meaning } sein. Entfernen Sie eine oder benennen Sie sie um.
column-missing = Keine Spalte ist { $name }. Zeile { $row } enthält { $columns }. Benennen Sie eine um oder ordnen Sie sie zu: --dry-run schlägt eine Zuordnungsdatei vor.
row-shifted = Sie hat mehr Zellen als die Kopfzeile. Setzen Sie Werte, die das Trennzeichen enthalten, in Anführungszeichen.
unreadable-workbook = Das ist keine lesbare XLSX-Arbeitsmappe: { $cause }. Speichern Sie sie als XLSX oder CSV.
too-many-sheets = Die Arbeitsmappe hat mehr als { $most } Blätter. Speichern Sie das gewünschte als CSV.
no-such-sheet = Dieses Blatt gibt es in der Arbeitsmappe nicht. Sie hat { $sheets }.
workbook-too-large = Die Arbeitsmappe ist entpackt größer als { $most } MB. Speichern Sie sie als CSV oder teilen Sie sie.
workbook-texts-too-large = Die Arbeitsmappe hat mehr als { $most } MB an Texten und Formaten. Speichern Sie sie als CSV oder teilen Sie sie.
workbook-cell-too-large = Die Arbeitsmappe hat eine Zelle oder einen Teil von mehr als { $most } MB.
