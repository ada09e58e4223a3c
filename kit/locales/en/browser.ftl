## The pager.

language = { "en" }
pages = Pages
page-of = Page { $page } of { $pages }
previous = Previous
next = Next

## Forms.

unsaved-changes = You have unsaved changes.
keep-editing = Keep editing
discard-and-continue = Discard and continue
changed-elsewhere = This was changed elsewhere while you were typing. Check it before you go on.
not-saved = Not saved:
edit = Edit
discard = Discard
file-unreadable = This file could not be read. Choose it again.

## Widgets. Each of these is copied into every wrapper, in every language, so keep them short.

loading = Loading
frame-title = App content
result-not-shown = That worked, but the result could not be shown.
show-result = Show the result
result-did-not-arrive = The result did not reach this widget. Ask again.
did-not-work = That did not work. Try again.
no-such-tool = This app has no such tool:
cancelled = Cancelled.
chat-did-not-answer = The chat did not answer. Check whether this took effect.
not-connected = This widget is not connected to a chat.
only-in-a-chat = This page shows a widget inside a chat. To try it, open /preview on the backend.

## Web pages that show views.

signed-out = You are signed out. Sign in again: what you typed is kept.
signed-out-of-upload = You are signed out. Sign in again in another tab, then repeat this here.
sign-in = Sign in
server-did-not-answer = The server did not answer. Check whether this took effect.
reading-file = Reading the file…
uploading-file = Sending the file…
importing-file = Importing…
try-again = Try again
