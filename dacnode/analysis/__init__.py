"""Exact values, the papers' theory, and reports. No node imports it."""
