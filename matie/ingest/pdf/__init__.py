"""Born-digital PDF: words and rules from PDFium, then lines, tables and paragraphs."""
