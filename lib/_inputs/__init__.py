"""The reader's columns, dates and labels, checked once. No statistics happen here."""
