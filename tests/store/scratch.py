import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase


class FolderCase(SynchronousTestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.path = self.folder / "tlm.sqlite"
