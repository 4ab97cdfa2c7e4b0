"""Tests of the page, in headless Chromium. They need pytest; trial passes them by."""
