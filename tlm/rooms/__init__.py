"""Runs games for their players."""
