# Model-translated from the English. No native speaker has checked it.

## The pager.

language = { "de" }
pages = Seiten
page-of = Seite { $page } von { $pages }
previous = Zurück
next = Weiter

## Forms.

unsaved-changes = Sie haben ungespeicherte Änderungen.
keep-editing = Weiter bearbeiten
discard-and-continue = Verwerfen und fortfahren
changed-elsewhere = Dies wurde inzwischen an anderer Stelle geändert. Bitte prüfen Sie es, bevor Sie fortfahren.
not-saved = Nicht gespeichert:
edit = Bearbeiten
discard = Verwerfen
file-unreadable = Die Datei ist nicht lesbar. Wählen Sie sie erneut.

## Widgets. Each of these is copied into every wrapper, in every language, so keep them short.

loading = Wird geladen
frame-title = App-Inhalt
result-not-shown = Das hat geklappt, aber das Ergebnis lässt sich nicht anzeigen.
show-result = Ergebnis anzeigen
result-did-not-arrive = Das Ergebnis ist nicht angekommen. Fragen Sie erneut.
did-not-work = Das hat nicht geklappt. Versuchen Sie es erneut.
no-such-tool = Diese Funktion fehlt:
cancelled = Abgebrochen.
chat-did-not-answer = Der Chat antwortet nicht. Prüfen Sie, ob dies ausgeführt wurde.
not-connected = Keine Verbindung zu einem Chat.
only-in-a-chat = Diese Seite zeigt ein Widget in einem Chat. Öffnen Sie zum Ausprobieren /preview auf dem Backend.

## Web pages that show views.

signed-out = Sie sind abgemeldet. Melden Sie sich erneut an: Ihre Eingaben bleiben erhalten.
signed-out-of-upload = Sie sind abgemeldet. Melden Sie sich in einem anderen Tab erneut an und wiederholen Sie dies dann hier.
sign-in = Anmelden
server-did-not-answer = Der Server antwortet nicht. Prüfen Sie, ob dies ausgeführt wurde.
reading-file = Die Datei wird gelesen …
uploading-file = Die Datei wird gesendet …
importing-file = Import läuft …
try-again = Erneut versuchen
