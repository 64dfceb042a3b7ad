"""Translating a questionnaire: side by side, or through a spreadsheet."""
