"""Another public name for the two classes of `tlm.server`."""

from tlm.server import GameFactory, GameProtocol

__all__ = ["GameFactory", "GameProtocol"]
