"""The gRPC port. A call passes through `relay`, then `server`, then `bee`."""
