"""Profiles and other variables: fit the mixture, assign everyone a profile, then allow for those assigned wrongly.

Dimensions: G tables of errors, of which the first is for full forms; P estimates.
"""
