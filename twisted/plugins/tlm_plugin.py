"""Makes `twistd tlm` a command."""

from twisted.application.service import ServiceMaker

tlm = ServiceMaker("tlm", "tlm.tap", "A game server that can be played with netcat.", "tlm")
