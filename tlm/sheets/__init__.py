"""Write rows as files that spreadsheets and programs can read, and read spreadsheets."""
