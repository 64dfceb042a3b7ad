"""Signing in through the school's OpenID Connect provider."""
