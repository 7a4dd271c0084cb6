"""Plays random games in houserules and in OpenSpiel at once, and compares them."""
