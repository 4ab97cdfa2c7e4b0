"""The HTTP ports: the browser's page, its WebSocket, the health check and the metrics."""
