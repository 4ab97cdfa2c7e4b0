"""What a public TCP port needs beyond LineReceiver. Nothing here knows what a line means."""
