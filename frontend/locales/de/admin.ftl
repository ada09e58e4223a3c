# Model-translated from the English. No native speaker has checked it.

import = Importieren
holds-people = Personen
holds-leave = Urlaub
holds-rates = Pauschalen
option-dates = Datumsangaben
option-decimals = Dezimalzeichen
day-first = Tag zuerst
month-first = Monat zuerst
option-pay-date = Zahltag
option-currency = Währung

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
withdraw-run = Lauf { $run } zurückziehen
done-with-claims = Erledigt, mit Abrechnungen zum Prüfen
run-names-other-claim = Ein Posten für { $employee } nennt { $claim }, aber diese Abrechnung gehört nicht zu dieser Person.
run-overlaps-batch = Zahlungslauf { $batch } enthält ebenfalls { $count } der Abrechnungen, die dieser Lauf erstattet. Ging seine Datei an die Bank, werden sie doppelt gezahlt.
profile-changes = Datenänderungen
download-changes = Genehmigte Änderungen herunterladen, die das Personalsystem noch nicht hat
import-hint = Laden Sie einen Export hoch, wie er ist. Nichts ändert sich, bevor Sie gesehen haben, was er bewirkt.
drop-a-file = Datei hier ablegen oder auswählen
what-it-holds = Inhalt der Datei
choose = Auswählen …
done = Erledigt
problems = Probleme
notes = Hinweise
questions = Fragen
proposed = Vorschlag
needs-answer = Antwort nötig
first-rows = Die ersten Zeilen und was jede Spalte ist
cell-hidden = verborgen
what-lines-are = Was jede Lohnart ist
what-will-change = Was das bewirkt
what-was-done = Was geschehen ist
as-owner-sees-it = Eine Abrechnung, wie { $name } sie sehen wird
about-this-export = Zu diesem Export
source-hint = Eine Quelle ist ein wiederkehrender Export. Sie merkt sich Ihre Antworten für die nächste Datei.
plan-has-changed = Es wurde nichts importiert, weil sich das Portal seit der Anzeige geändert hat. Prüfen Sie es erneut.
answer-to-go-on = Beantworten Sie die markierten Fragen, um fortzufahren.
mend-to-go-on = Siehe die Probleme oben. Ändern Sie eine Auswahl, oder brechen Sie ab und laden Sie eine korrigierte Datei hoch.
takes-proposals = Mit dem Fortfahren { $count ->
    [one] wird der Vorschlag
   *[other] werden die { $count } Vorschläge
} übernommen.
releasing-shows-pay = Mit der Freigabe sehen alle ihre Abrechnung.
nothing-changed-yet = Noch hat sich nichts geändert.
import-as-draft = Als Entwurf importieren
release-now = Jetzt freigeben
release-on-pay-day = Am Zahltag freigeben
keep-as-draft = Als Entwurf behalten
upload-is-gone = Diese Datei wird nicht mehr aufbewahrt. Legen Sie sie erneut ab.
pay-needs-payroll-role = Das sieht nach Gehaltsdaten aus. Diese kann nur importieren, wer die Rolle Gehaltsabrechnung hat.
kind-needs-admin-role = Das sieht nach „{ $kind }“ aus. Das können nur Admins importieren.
run-scheduled = Am Zahltag
run-is-shown = Lauf { $run } ist freigegeben: { $count ->
    [one] { $count } Abrechnung ist
   *[other] { $count } Abrechnungen sind
} sichtbar.
run-will-be-shown = Lauf { $run } wird am { $date } freigegeben. Vorher sieht ihn niemand.
run-is-hidden = Niemand sieht die Abrechnungen von Lauf { $run }.
run-has-changed = Es ist nichts geschehen, weil sich Lauf { $run } inzwischen geändert hat. Sein Status ist jetzt „{ $status }“.
releasing = { $count ->
    [one] { $count } Abrechnung wird
   *[other] { $count } Abrechnungen werden
} sichtbar, und die in diesem Lauf genannten Spesen gelten als bezahlt.
takes-place-of = Er ersetzt Lauf { $run }.
withdrawing-run = { $count ->
    [one] { $count } Abrechnung wird
   *[other] { $count } Abrechnungen werden
} wieder verborgen. Mit diesem Lauf bezahlte Spesen bleiben bezahlt.
withdrawing-draft = Diesen Entwurf hat niemand gesehen. Er wird beiseitegelegt und kann später noch freigegeben werden.
withdrawing-correction = Dieser Lauf korrigiert Lauf { $run }. Beim Zurückgehen wird jene Fassung wieder gezeigt. Beim Verbergen { $count ->
    [one] bleibt { $count } Person
   *[other] bleiben { $count } Personen
} ohne Abrechnung.
hide-all-payslips = Alle Abrechnungen verbergen
go-back-to-run = Zurück zu Lauf { $run }
twin-is-live = Lauf { $run } enthält dieselben Zahlungen unter dem { $date }. Wenn nur ein Datum stimmt, ziehen Sie zuerst jenen Lauf zurück.
both-were-paid = Beide wurden gezahlt: freigeben
run-has-twin = Lauf { $run } enthält dieselben Zahlungen unter dem { $date }. Ziehen Sie zuerst jenen Lauf zurück.
run-was-replaced = Ein späterer Lauf hat Lauf { $run } ersetzt. Um zu ihm zurückzukehren, ziehen Sie zuerst jenen zurück.
run-has-unmapped-money = Lauf { $run } kann nicht freigegeben werden: Niemand hat angegeben, was die Beträge in { $columns } sind. Importieren Sie seine Datei erneut.
newer-runs = Neuere Läufe
older-runs = Ältere Läufe
sources = Quellen
source-label = Quelle
sheet = Tabellenblatt
kind-of-pay = Art der Zahlung
employer = Arbeitgeber
pay-days = Zahltage
pay-days-hint = Zum Beispiel „25“, „15, last“ oder „every 14 days from 2027-01-08“
no-sources = Jeder importierte Export wird hier mit Ihren Antworten gespeichert, sodass seine nächste Datei nichts mehr fragt.
what-it-remembers = Was sie sich merkt
remembers-nothing = Ihre Dateien brauchten keine Antworten.
forgetting-hint = Haken Sie eine Antwort an und speichern Sie, um sie zu vergessen. Die nächste Datei fragt dann erneut.
remembered = { $subject } → { $answer }
remembered-last-day = { $employee } ist beschäftigt, trotz Austrittsdatum { $date }
remembered-period-end = Zahlungen tragen den letzten Tag ihres Zeitraums
remembered-summaries = Werden Zusammenfassungen ausgelassen?
remembered-signs = Mindern negative Steuern und Abzüge das Gehalt?
remembered-rounding = Werden ein oder zwei Cent als Rundung gezeigt?
removing-source = Ihre Antworten und Personalnummern werden vergessen, und ihre nächste Datei wird neu abgefragt. Was sie importiert hat, bleibt, außer Abwesenheiten.
no-such-source = Es gibt keine Quelle { $name }.
source-has-changed = Es wurde nichts gespeichert, weil sich diese Quelle inzwischen geändert hat. Öffnen Sie sie erneut.
source-name-taken = Eine andere Quelle heißt bereits { $name }.
source-name-unfit = Ein Name braucht 1 bis { $most } Zeichen.
not-pay-days = { $text } ist kein Zahlkalender. Schreiben Sie zum Beispiel „25“, „15, last“ oder „every 14 days from 2027-01-08“.
remove-source = Diese Quelle entfernen
your-wording = Eigene Texte
payslip-lines = Posten der Abrechnung
payslip-lines-hint = Erklären Sie, was ein Posten bedeutet, oder geben Sie an, dass der Anbieter ihn umbenannt hat.
name-on-payslip = Name auf der Abrechnung
earlier-name = Früherer Name, falls umbenannt
what-employees-read = Erklärung für Mitarbeitende
was-called = Hieß früher { $name }
remove-note = Hinweis entfernen
name-the-line = Geben Sie den Namen des Postens an, wie er auf der Abrechnung steht.
text-too-long = Das darf bis zu { $count } Zeichen haben.
too-many-line-notes = Es kann Hinweise zu bis zu { $count } Posten geben. Entfernen Sie zuerst einen.
language-name = Deutsch
letter-page-hint = Der Text der Bescheinigung, die Mitarbeitende anfordern können.
letter-language-hint = Jede Person erhält sie in ihrer hinterlegten Sprache, sonst auf Englisch.
letter-text = Text
letter-hint = Jede Zeile ist ein Absatz. Eine Zeile, deren Platzhalter keinen Wert hat, entfällt. Geben Sie dem Gehalt daher eine eigene Zeile. Speichern Sie den Text leer, um zum Standardtext zurückzukehren.
letter-is-saved = Gespeichert. Bereits eingereichte Bescheinigungen behalten ihren Text.
letter-has-changed = Jemand hat diesen Text geändert, seit Sie ihn geöffnet haben. Speichern Sie erneut, um ihn durch Ihren zu ersetzen.
unknown-blank = { $blank } ist keiner der Platzhalter unten.
template-lacks-salary = Der Text braucht eine Zeile mit [salary], für alle, die es wünschen.
formats-hint = Personen, Gehalt, Urlaub, Abwesenheiten oder Sätze als CSV, Excel oder ODS; Dokumente und Richtlinien als PDF, Word oder ZIP
