ask-older = Diese Datei ist älter als die am { $date } importierte. Ihr Import würde neuere Angaben durch ältere ersetzen.
import-older = Trotzdem importieren
ask-cut-short = Diese Datei ist vielleicht abgeschnitten. Verwerfen Sie sie dann und lassen Sie sie erneut senden.
has-fewer-people = Personen darin: { $count }. Üblich: { $usual }.
breaks-off = Sie endet mitten in einer Zeile, anders als die Datei davor.
file-is-whole = Die Datei ist vollständig
first-file-needs-person = Die erste Datei jeder Quelle prüft ein Mensch.
column-needs-payroll = Die Spalte { $column } enthält vielleicht Entgelt. Lassen Sie sie aus, oder bitten Sie jemanden mit der Admin- und der Payroll-Rolle, die Datei zu importieren.
erased-rows-left-out = { $count ->
    [one] Eine Zeile betrifft eine gelöschte Person und wird ausgelassen.
   *[other] { $count } Zeilen betreffen gelöschte Personen und werden ausgelassen.
}
news-still-waiting = Erinnerung: { $about } wartet noch auf Ihre Entscheidung
news-file-waits = { $company }: Eine eingegangene Datei braucht Sie
news-draft-waits = { $company }: Ein Abrechnungslauf kann freigegeben werden
news-overdue = { $company }: Eine fällige Datei ist nicht eingegangen
portal-status = Status
open-file = Öffnen
upload-it = Hochladen
see-who = Personen anzeigen
discard-file = Verwerfen
discarding-file = Die Datei wird gelöscht, und nichts Weiteres daraus wird importiert.
file-is-gone = Diese Datei wartet nicht mehr. Laden Sie die Seite neu.
file-of-source = { $file } von { $source }
file-asks = { $file } braucht eine Antwort.
file-is-faulty = { $file } hat ein Problem.
file-held-back = { $file } ist importiert, bis auf geänderte Adressen oder Personalnummern.
waiting-file-advice = Nichts davon ist importiert. Sie wird 30 Tage aufbewahrt.
held-back-advice = Diese entscheiden, wer Entgelt sieht, daher bestätigt sie ein Admin. Bei Personen mit Entgelt ist zusätzlich die Payroll-Rolle nötig.
overdue-advice = Wenn dieser Export eingestellt ist, vermerken Sie das unter Quellen.
failing-advice = Das Portal versucht es weiter. Adressen, Passwörter und Eingangsordner betreut die IT.
undelivered-advice = Das Portal versucht es drei Tage lang. Den Mailserver betreut die IT.
feed-fails = Von { $name } kommt nichts: { $fault }
fault-unreachable = Der Server ist nicht erreichbar.
fault-timed-out = Der Server hat zu lange gebraucht.
fault-refused = Der Server lehnt das Passwort oder Token des Portals ab.
fault-throttled = Der Server ist ausgelastet und bittet zu warten.
fault-failed = Der Server antwortet mit einem Fehler.
fault-too-large = Die Datei ist größer, als das Portal liest.
fault-no-rows = Die Antwort ist weder CSV noch Arbeitsmappe noch JSON-Liste.
fault-loops = Die Seiten wiederholen sich endlos.
fault-incomplete = Der Bericht kam unvollständig an.
fault-other-site = Der Server verweist auf eine andere Adresse, die keine Zugangsdaten erhält.
fault-unreadable = Das Portal darf es nicht lesen oder löschen.
pay-is-missing = { $source }: Die Abrechnung für { $month } fehlt. Sie war am { $date } fällig.
source-is-stale = { $source } ist { $days } Tage alt.
draft-waits = Der Abrechnungslauf vom { $date } wartet auf die Freigabe.
drafts-wait = { $count } Abrechnungsläufe warten auf die Freigabe.
people-locked-out = { $count ->
    [one] Eine Person kann sich nicht anmelden.
   *[other] { $count } Personen können sich nicht anmelden.
}
requests-without-approver = { $count ->
    [one] Ein Antrag hat niemanden, der ihn genehmigt.
   *[other] { $count } Anträge haben niemanden, der sie genehmigt.
}
messages-undelivered = { $count ->
    [one] Eine Benachrichtigung wurde nicht zugestellt.
   *[other] { $count } Benachrichtigungen wurden nicht zugestellt.
}
rates-will-end = { $category } ({ $scheme }): Die Sätze enden am { $date }.
rates-have-ended = { $category } ({ $scheme }): Die Sätze endeten am { $date }.
setting-up = Einrichtung
set-up-people = Personen aus dem HR-System importieren
set-up-roles = Rollen vergeben. Die erste Payroll-Rolle vergibt die IT
set-up-pay = Payroll eine Abrechnungsdatei importieren lassen
set-up-leave = Urlaubssalden importieren
set-up-handbook = Handbuch hochladen
set-up-contacts = Ansprechpersonen eintragen
set-up-sign-in = IT: Firmenanmeldung anbinden
set-up-mail = IT: E-Mail anbinden
set-up-feeds = IT: Exporte automatisch eingehen lassen
last-file-on = letzte Datei { $date }
next-due-on = nächste fällig { $date }
due-every-days = Tage, bis eine Datei überfällig ist
due-every-days-hint = Wenn leer: bei Entgelt der nächste Zahltag, sonst 35. 0 heißt nie.
not-a-count-of-days = Geben Sie eine ganze Zahl von Tagen an, von 0 bis { $most }.
releases-by-itself = Wenn eine Datei dieser Quelle automatisch eingeht und keine Frage aufwirft, am Zahltag freigeben
kind-is-fixed = Eine automatisch eingegangene Datei lässt sich nur als die Art importieren, die ihre Quelle hat.
