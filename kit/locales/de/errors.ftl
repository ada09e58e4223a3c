# Model-translated from the English. No native speaker has checked it.

required = Bitte ausfüllen.
not-a-date = Bitte ein gültiges Datum angeben, etwa 2027-02-01.
cannot-be-empty = Das darf nicht leer sein.
too-long = Bitte höchstens { $most } Zeichen verwenden.
too-many = Bitte höchstens { $most } Einträge angeben.
not-valid = Diese Angabe ist hier nicht gültig.
too-large = Das ist zu groß zum Senden.
not-allowed = Dafür fehlt Ihnen die Rolle.
too-many-requests = Zu viele Anfragen. Bitte warten Sie kurz und versuchen Sie es erneut.
busy = Der Server ist ausgelastet. Bitte versuchen Sie es gleich erneut.
took-too-long = Die Anfrage hat zu lange gedauert. Prüfen Sie vor einem neuen Versuch, ob sie ausgeführt wurde.
server-failed = Der Server konnte das nicht abschließen. Versuchen Sie es erneut oder wenden Sie sich an die Administration.
click-did-not-arrive = Dieser Chat konnte Ihren Klick nicht weitergeben. Es wurde nichts ausgeführt.
use-web-page = Sie können es hier erledigen: { $url }
two-sentences = { $first } { $second }
