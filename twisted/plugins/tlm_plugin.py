"""Makes `twistd tlm` and `twistd tlm-stats` commands."""

from twisted.application.service import ServiceMaker

tlm = ServiceMaker("tlm", "tlm.tap", "A game server that can be played with netcat.", "tlm")
stats = ServiceMaker("tlm-stats", "tlm.stats_tap", "A tlm server's statistics.", "tlm-stats")
