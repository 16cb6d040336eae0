"""A Report laid out for people, as plain blocks. Markdown, HTML, the workbook and the app all draw these."""
