# Model-translated from the English. No native speaker has checked it.

people-added = Neu
people-changed = Geändert
people-left = Deaktiviert
starting-later = Späterer Eintritt
leaving-later = Späterer Austritt
people-afterwards = Danach im Portal: { $count ->
    [one] { $count } Person
   *[other] { $count } Personen
}, davon { $active } aktiv
fields-changed = Geänderte Angaben: { $fields }
field-active-again = wieder aktiv
field-cost-center = Kostenstelle
field-country = Land
field-currency = Währung
field-department = Abteilung
field-email = E-Mail
field-first-day = erster Tag
field-hire-date = Eintrittsdatum
field-job-title = Stellenbezeichnung
field-language = Sprache
field-last-day = letzter Tag
field-location = Standort
field-manager = Führungskraft
field-name = Name
field-personal = persönliche Angaben
field-time-zone = Zeitzone
manager-row-faulty = Die Zeile von { $id } ist fehlerhaft.
own-manager = Die Person ist ihre eigene Führungskraft. Das Feld bleibt leer.
manager-inactive = { $name } ({ $id }) ist inaktiv. Anträge gehen deshalb an die nächsthöhere Führungskraft.
left-unset = { $fault } Das Feld bleibt leer.
managers-to-check = Zu prüfende Führungskräfte, siehe Hinweise: { $count }
manager-cycle = Diese Personen führen einander im Kreis: { $people }.
requests-moved = Anträge, die jetzt jemand anderes genehmigt: { $count }
active-without-email = Aktiv, aber ohne E-Mail für die Anmeldung: { $count }
row-without-id = Eine Zeile hat keine lesbare Personalnummer. Wer in der Datei fehlt, bleibt deshalb aktiv.
shared-address = { $address } ist die Adresse von { $people }. Bei der Anmeldung lassen sie sich nicht unterscheiden.
unknown-zones = Keine IANA-Zeitzone wie Europe/Berlin, daher gilt die des Unternehmens: { $zones }.
id-shared = { $id } steht in den Zeilen { $rows }, die voneinander abweichen.
not-an-email = { $cell } ist keine einzelne E-Mail-Adresse.
field-employer = Arbeitgeber
field-payroll-number = Abrechnungsnummer
field-private = private Felder
payroll-number-not-changed = Abrechnungsnummer nicht geändert: { $people }. Sie bestimmt, wessen Gehalt sie sehen. Ein Admin, der auch die Rolle Gehaltsabrechnung hat, kann diese Änderung importieren.
signed-out-for-email = Abgemeldet, weil sich die E-Mail geändert hat: { $people }. Gehört sie zu einem anderen Konto, bitten Sie die IT, die Anmeldung zurückzusetzen.
listed-leavers = Als Personal geführt, aber ausgetreten und weiter inaktiv: { $people }. Ein aktiver Status, ein späteres Eintrittsdatum oder ein leeres Austrittsdatum holt jemanden zurück, sofern der letzte Tag nicht mehr in der Datei steht.
too-many-statuses = { $column } hat mehr als { $most } verschiedene Werte und ist daher kein Status. Lassen Sie die Spalte aus.
row-has-only = Sie enthält nichts außer { $cell }.
headings-passed-over = Als Überschriften übergangen: { $headings }.
email-not-changed = E-Mail nicht geändert: { $people }. Ihre Anmeldung öffnet Gehaltsdaten oder private Felder, die eine neue Adresse weitergeben könnte. Ein Admin, der auch die Rolle Gehaltsabrechnung hat, kann diese Änderung importieren.
field-personal-email = private E-Mail
personal-email-not-changed = Die private E-Mail wurde nicht geändert für { $people }. Sie entscheidet, wer nach dem Austritt das Gehalt sieht. Ändern kann sie nur die Rolle Gehaltsabrechnung oder die Person selbst.
ask-contested = { $field }: { $name } hat das hier geändert, und die Datei hat nun etwas anderes. Was ist richtig?
approved-here = Genehmigt am { $date }: { $value }
keep-approved = Genehmigten Wert behalten
take-the-files = Wert aus der Datei übernehmen
balances-removed = Salden von Arten, die diese Personen in diesem Export nicht mehr haben, werden entfernt: { $count }
