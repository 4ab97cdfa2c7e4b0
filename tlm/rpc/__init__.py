"""The gRPC port. A call passes through `relay`, then `server`, then `bee`."""

import os

# Or gRPC would write a line to the log for each stranger whose TLS handshake fails.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
