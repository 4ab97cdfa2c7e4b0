"""Three Letter Match: find words that contain three given letters in a row."""
