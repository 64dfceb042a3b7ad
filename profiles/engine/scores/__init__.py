"""Subscale scores and a class's figures, from answers to only some of the questions. S counts the subscales."""
