# Model-translated from the English. No native speaker has checked it.

people-added = Neu
people-changed = Geändert
people-left = Deaktiviert
starting-later = Späterer Eintritt
leaving-later = Späterer Austritt
heading-none = { $heading }: 0
heading-count = { $heading }: { $count } ({ $names })
people-afterwards = Danach im Portal: { $count ->
    [one] { $count } Person
   *[other] { $count } Personen
}, davon { $active } aktiv
renamed = { $id } von { $old } in { $new }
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
email-not-changed = E-Mail nicht geändert: { $people }. Sie haben hier Gehaltsdaten, die eine neue Adresse in fremde Hände geben könnte. Importieren Sie diese Datei über die Kommandozeile oder mit den Rollen Verwaltung und Lohnbuchhaltung zugleich.
manager-row-faulty = Die Zeile von { $id } ist fehlerhaft.
own-manager = Die Person ist ihre eigene Führungskraft. Das Feld bleibt leer.
manager-inactive = { $name } ({ $id }) ist inaktiv. Anträge gehen deshalb an die nächsthöhere Führungskraft.
left-unset = { $fault } Das Feld bleibt leer.
managers-to-check = Zu prüfende Führungskräfte, siehe Hinweise: { $count }
manager-cycle = Diese Personen führen einander im Kreis: { $people }.
signed-out-for-email = Abgemeldet, weil sich ihre E-Mail geändert hat: { $people }. Gehört sie zu einem anderen Konto, führen Sie `employee-portal reset-sign-in ID` aus.
requests-moved = Anträge, die jetzt jemand anderes genehmigt: { $count }
active-without-email = Aktiv, aber ohne E-Mail für die Anmeldung: { $count }
many-leavers = Das würde { $count } von { $active } aktiven Personen deaktivieren, sofort oder binnen eines Monats. Enthält die Datei nur einen Teil der Belegschaft, geben Sie --partial an. Scheiden sie wirklich aus, geben Sie --allow-deactivations an.
row-without-id = Eine Zeile hat keine lesbare Personalnummer. Wer in der Datei fehlt, bleibt deshalb aktiv.
shared-address = { $address } ist die Adresse von { $people }. Bei der Anmeldung lassen sie sich nicht unterscheiden.
listed-leavers = Als beschäftigt geführt, aber nach dem letzten Arbeitstag und deshalb inaktiv: { $people }. Für eine Rückkehr geben Sie einen späteren Wiedereintritt an, oder ein leeres oder späteres Austrittsdatum.
unknown-zones = Keine IANA-Zeitzone wie Europe/Berlin, daher gilt die des Unternehmens: { $zones }.
id-shared = { $id } steht in den Zeilen { $rows }, die voneinander abweichen.
not-an-email = { $cell } ist keine einzelne E-Mail-Adresse.
unknown-status = { $cell } bedeutet weder aktiv noch inaktiv.
renames = Das ändert den Namen: { $renamed }. So könnten Gehaltsdaten und Anträge an eine andere Person gehen. Eine neue Person braucht eine neue Personalnummer. Ist es dieselbe, geben Sie --allow-renames an.
