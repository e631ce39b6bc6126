"""What the pages, API and commands do with a trained conversation model, inside their own process."""
