"""A model's report for a paper, from the site's own responses."""
