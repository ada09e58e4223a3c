# Model-translated from the English. No native speaker has checked it.

import = Importieren
import-hint = Laden Sie einen Export unverändert hoch: CSV, TSV oder XLSX. Die Vorschau ändert nichts.
what-it-holds = Inhalt
holds-people = Personen
holds-leave = Urlaub
holds-rates = Pauschalen
file = Datei
options = Optionen
option-dates = Datumsangaben
option-decimals = Dezimalzeichen
option-mapping = Zuordnungsdatei
from-the-data = Aus den Daten
day-first = Tag zuerst
month-first = Monat zuerst
option-skip-invalid = Fehlerhafte Zeilen auslassen
option-partial = Wer in der Datei fehlt, bleibt unverändert
option-allow-deactivations = Es sind wirklich viele ausgeschieden
option-allow-renames = Personen mit neuem Namen sind dieselben
option-pay-date = Zahltag
option-currency = Währung
option-replaces = Korrigiert Lauf
option-off-cycle = Eine Sonderzahlung
option-regular = Reguläres Gehalt neben einer Sonderzahlung
option-opening = Vortragswerte
option-confirm-names = Die Namenszuordnungen in der Vorschau stimmen
preview = Vorschau
what-columns-became = Was aus jeder Spalte wurde
mapping-to-reuse = Eine Zuordnungsdatei zum Bearbeiten und Wiederverwenden

pay-runs = Gehaltsläufe
no-pay-imported = Es wurde noch kein Gehalt importiert.
run-number = Lauf { $run }
run-released = Freigegeben
run-superseded = Ersetzt
run-off-cycle = Sonderzahlung
run-opening = Vortragswerte
run-totals = { $count ->
    [one] { $count } Abrechnung
   *[other] { $count } Abrechnungen
}, netto { $net }
run-without-payslips = keine Abrechnungen
run-from = aus { $source }
run-corrects = korrigiert Lauf { $run }
run-blocked = gesperrt, weil nicht zugeordnet: { $columns }
release = Freigeben
releasing = Alle in diesem Lauf sehen sofort ihre Abrechnung, und darin genannte Auslagen gelten als erstattet.
release-run = Lauf { $run } freigeben
withdrawing-run = Niemand sieht danach die Abrechnungen dieses Laufs. Erstattete Auslagen bleiben erstattet.
withdraw-run = Lauf { $run } zurückziehen
done-with-claims = Erledigt, mit Abrechnungen zum Prüfen
run-names-other-claim = Ein Posten für { $employee } nennt { $claim }, aber diese Abrechnung gehört nicht zu dieser Person.
run-overlaps-batch = Zahlungslauf { $batch } enthält ebenfalls { $count } der Abrechnungen, die dieser Lauf erstattet. Ging seine Datei an die Bank, werden sie doppelt gezahlt.
profile-changes = Datenänderungen
download-changes = Genehmigte Änderungen herunterladen, die das Personalsystem noch nicht hat
