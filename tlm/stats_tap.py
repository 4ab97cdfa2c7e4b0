"""`twistd tlm-stats`: the two names that twistd looks for in a plugin's module."""

from tlm.options import StatsOptions as Options
from tlm.tap import makeStatsService as makeService

__all__ = ["Options", "makeService"]
